"""The set-up screen of `ranktop show`, which makes the same options as the command line does.

`menu.py` lists the answers, `previews.py` reads the files by them, `outline.py` gives the sheet's first rows, and
`screen.py` and `panes.py` show it all. `saved.py` finds the event file in which the answers are kept.
"""
