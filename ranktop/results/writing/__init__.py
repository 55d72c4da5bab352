"""Compares checked rows with the board, and writes them."""
