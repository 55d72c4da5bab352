-- A season expires once `keep` more have ended. It has no such TTL until it is over, since it could then be evicted.
-- args: SEASON_EXPIRY
-- constants: IS_OVER

kept_until = tonumber(SEASON_EXPIRY)
default_deadline = IS_OVER and kept_until or nil

local own_deadline = deadline_of

function deadline_of(standings)
  local deadline = own_deadline(standings)
  if default_deadline then return math.min(deadline, default_deadline) end
  -- The first release gave the current season that TTL too. Take it off, unless it is an expiry that the user set.
  return (deadline ~= kept_until or board_deadline == kept_until) and deadline or nil
end
