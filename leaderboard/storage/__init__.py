"""How a board is stored: its keys, which of them it uses now, and the scripts that run on them."""
