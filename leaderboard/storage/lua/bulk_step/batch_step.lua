-- Where no order of arrival matters and there is one sorted set, a step folds all of a player's rows first. It then
-- stores each player once, with one command for each key.
-- needs: bulk
-- keys: SCORES[]
-- constants: DEFAULT_MODE
-- commands: ZCARD

-- A row takes longer on a large board, so the rest of the step is left for the client to send again.
if redis.call('ZCARD', SCORES[1]) > 50000 then
  for i = #request.players, 401, -1 do request.players[i] = nil end
end

local apply_with_dry_run = apply_step

-- A hook that is called for each row, with the record that results.
local function note_row(_standings, _i, _row, _new, _mode) end

function apply_step()
  if request.singly or request.only_existing or has_bans() then return apply_with_dry_run() end
  local mode, standings = request.mode or DEFAULT_MODE, route(nil, request.league)
  open(standings)
  local rows, players, places, count = request.players, {}, {}, 0
  for i = 1, #rows do
    if not places[rows[i]] then
      count = count + 1
      players[count], places[rows[i]] = rows[i], count
    end
  end
  local olds, news, changed = load_all(standings, players), {}, 0
  for i = 1, #rows do
    local place = places[rows[i]]
    local old, row = news[place] or olds[place] or nil, row_at(i)
    news[place] = fold_record(mode, old, row)
    note_row(standings, i, row, news[place], mode)
    if news[place] ~= old then changed = changed + 1 end
  end
  if changed > 0 then
    store_all(standings, players, olds, news)
    changes[standings] = changed
  end
  return 0
end
