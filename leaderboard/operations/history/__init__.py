"""All that a board's log of submissions is for: reading it, past standings, undo, late scores and trimming."""
