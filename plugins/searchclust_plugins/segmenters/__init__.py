"""One module a segmenter."""
