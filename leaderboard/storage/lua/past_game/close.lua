-- The record of the moves lives as long as the season.
-- keys: MOVED

expire(MOVED, board_deadline or default_deadline)
