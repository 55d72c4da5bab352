"""Scores, matches and batches, on their way to a board."""
