"""Looks for whatever would give the wrong winner, once the rows have been read."""
