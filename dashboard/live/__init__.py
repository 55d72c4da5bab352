"""Follows a board and turns its snapshots into frames. It knows nothing about how they are drawn or sent."""
