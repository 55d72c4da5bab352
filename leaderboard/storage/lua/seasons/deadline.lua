-- Under `keep`, a season expires once that many more have ended.
-- args: SEASON_EXPIRY

default_deadline = tonumber(SEASON_EXPIRY)
