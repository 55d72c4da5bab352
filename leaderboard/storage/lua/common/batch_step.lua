-- Applies the rows of one step of a batch: all of them or none.
-- A dry run comes first. It raises any refusal, and notes the changes that the real run then makes.
-- needs: request score arrival
-- keys: BANS
-- commands: EXISTS SMISMEMBER

-- Only records/ takes values, rounds and data.
local function check_details()
  if request.details then error({err = 'RANKTOP MISFIT'}) end
end

local function has_bans()
  return redis.call('EXISTS', BANS) == 1
end

local function row_at(i)
  return tonumber(request.amounts[i])
end

-- For each row, 1 if a ban rules it out.
local function banned_rows()
  return has_bans() and redis.call('SMISMEMBER', BANS, unpack(request.players)) or {}
end

-- Returns the number of rows skipped. `request.row` is the number of the row that is being applied.
local function apply_rows()
  local players, banned, skipped = request.players, banned_rows(), 0
  for i = 1, #players do
    request.row = i
    if banned[i] == 1 or not apply_score(players[i], row_at(i), request) then skipped = skipped + 1 end
  end
  return skipped
end

-- Returns the arguments and the arrival of each announce() that the rows would cause, and the number skipped.
local function dry_run()
  local real_announce, real_checked_record = announce, checked_record
  local planned, scores = {}, {}
  function announce(kind, standings, player, old, new, increment)
    planned[#planned + 1] = {kind, standings, player, old, new, increment, arrival = arrival}
    if not scores[standings] then scores[standings] = {} end
    scores[standings][player] = new or false
  end
  function checked_record(standings, player)
    local planned_record = scores[standings] and scores[standings][player]
    if planned_record == nil then return real_checked_record(standings, player) end
    return planned_record or nil
  end
  local skipped = apply_rows()
  announce, checked_record = real_announce, real_checked_record
  return planned, skipped
end

-- Returns the number of rows skipped.
local function apply_step()
  local planned, skipped = dry_run()
  for i = 1, #planned do
    arrival = planned[i].arrival
    announce(unpack(planned[i], 1, 6))
  end
  return skipped
end
