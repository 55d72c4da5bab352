"""Finds the header, and from the cells below it which column is what. `guessing.py` puts the evidence together."""
