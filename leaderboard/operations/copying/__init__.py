"""Whole boards at once: replacing, merging, dumping and restoring."""
