"""The sums of competitions. `stages.py` takes results through the five stages, and a format is a function for one.

    select ──▶ score ──▶ total ──▶ break ties ──▶ rank

`points.py` has functions for the score stage, `sums.py` for the total, and `tiebreaks.py` for ties. `leagues.py`,
`ratings.py` and `contests.py` have whole formats, and `groups.py` makes the tables of categories and teams.
"""
