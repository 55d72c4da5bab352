"""A pub quiz that is hard on a projector."""

from leaderboard import Row

_STEM = "The Most Honourable and Ancient Society of the Tuesday Quizzers of"
TEAMS = [
    f"{' '.join(_STEM.split()[: (6, 9, 11)[n % 3]])} {letter * 3}" for n, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVW")
]
"""Their names have 41 to 70 characters, and differ only at the end."""


def tied_quiz(board, winners):
    """Time is up, and the eighth round is held. With it, the last teams share first place with 100."""
    board.create(rounds="all", mode="set")
    board.submit_many(Row(team, 10 - n // 4, None, name) for n, team in enumerate(TEAMS) for name in range(1, 8))
    board.freeze()
    last = (100 - 7 * (10 - n // 4) if n >= len(TEAMS) - winners else 1 for n in range(len(TEAMS)))
    board.submit_many(Row(team, score, None, 8) for team, score in zip(TEAMS, last, strict=True))
    board.create(ends="1ms")
    return board
