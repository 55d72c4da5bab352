"""Finds the table in a file, its header, the columns to read and the rows that pass --where."""
