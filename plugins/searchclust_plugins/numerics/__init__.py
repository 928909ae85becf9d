"""Numerical pieces and options that several algorithms share."""
