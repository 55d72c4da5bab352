-- Applies the rows of one step of a batch: all of them or none.
-- A dry run comes first. It meets every refusal, and notes the changes that the real run then makes.
-- needs: request score
-- keys: BANS
-- commands: EXISTS SMISMEMBER

-- Only records/ takes values, rounds and data.
local function check_details()
  if request.details then error({err = 'RANKTOP MISFIT'}) end
end

local function has_bans()
  return redis.call('EXISTS', BANS) == 1
end

-- Returns the number of rows skipped.
local function apply_rows()
  local players, amounts = request.players, request.amounts
  local skipped, banned = 0, has_bans() and redis.call('SMISMEMBER', BANS, unpack(players)) or {}
  for i = 1, #players do
    if banned[i] == 1 or not apply_score(players[i], tonumber(amounts[i]), request) then skipped = skipped + 1 end
  end
  return skipped
end

-- Returns the arguments of each announce() that the rows would cause, and the number of rows skipped.
local function dry_run()
  local real_announce, real_checked_record = announce, checked_record
  local planned, scores = {}, {}
  function announce(kind, standings, player, old, new, increment)
    planned[#planned + 1] = {kind, standings, player, old, new, increment}
    if not scores[standings] then scores[standings] = {} end
    scores[standings][player] = new
  end
  function checked_record(standings, player)
    return scores[standings] and scores[standings][player] or real_checked_record(standings, player)
  end
  local skipped = apply_rows()
  announce, checked_record = real_announce, real_checked_record
  return planned, skipped
end

-- Returns the number of rows skipped.
local function apply_step()
  local planned, skipped = dry_run()
  for i = 1, #planned do announce(unpack(planned[i], 1, 6)) end
  return skipped
end
