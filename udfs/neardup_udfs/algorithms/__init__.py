"""Fitting and graph algorithms, which know nothing of texts or files."""
