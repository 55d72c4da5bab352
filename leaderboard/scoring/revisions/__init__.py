"""Works out the few writes that bring a board into line with some rows.

`revising.py` compares two versions of the rows, and `syncing.py` compares the rows with the board's entries.
"""
