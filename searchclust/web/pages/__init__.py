"""The pages that a browser gets. All that one shows follows from its address."""
