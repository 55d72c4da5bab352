"""Turns rows into finished tables, where the sums need the whole field: teams, series, ratings, contests and the like.

`sums.py` decides whether they do, and which format the options ask for. `competition.py` gives the tables.
"""
