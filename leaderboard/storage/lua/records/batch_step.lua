-- `request.details` may have values, rounds and data, each a list with an item for each row. Its `names` is a map whose
-- keys are the names of the values in the whole batch, so that the first step meets any that is unknown.
-- needs: fit
-- keys: BANS
-- commands: SMISMEMBER

local details = request.details or empty

local function check_matches()
  if details.matches then error({err = 'RANKTOP MISFIT'}) end
end

function check_details()
  check_values(details.names or empty)
  check_matches()
  check_round(details.rounds)
end

local function row_at(i)
  local values, rounds, data = details.values or empty, details.rounds or empty, details.data or empty
  return make_row(tonumber(request.amounts[i]), values[i], rounds[i], data[i])
end

-- For each row, 1 if a ban rules it out.
local function banned_rows()
  return has_bans() and redis.call('SMISMEMBER', BANS, unpack(request.players)) or empty
end

function apply_rows()
  local players, banned, skipped = request.players, banned_rows(), 0
  for i = 1, #players do
    if banned[i] == 1 or not apply_score(players[i], row_at(i), request) then skipped = skipped + 1 end
  end
  return skipped
end
