"""Boards on which a player's record depends on those of others: head-to-head, and ratings."""
