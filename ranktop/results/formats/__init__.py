"""Turns each kind of file into numbered rows of text cells."""
