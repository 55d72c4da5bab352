"""The dashboard. `live/` turns a board's snapshots into frames, and `terminal/` draws them."""
