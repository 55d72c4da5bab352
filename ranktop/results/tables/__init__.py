"""Reads a file's rows into columns of players, scores, rounds, values or matches."""
