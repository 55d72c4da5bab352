"""Turns rows into finished tables, where the sums need the whole field: teams, series, ratings, contests and the like.

`sums.py` decides whether the rows need such a table, and in which format. `competition.py` gives the tables.
"""
