"""Embeddings from a model that the user chose: loading it, storing them, and using them."""
