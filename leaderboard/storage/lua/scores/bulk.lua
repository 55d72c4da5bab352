-- A step of a batch on one sorted set where no order of arrival matters. It folds all of a player's rows first, and
-- then stores each player once, with one command for each key. Returns as step.apply() does.
--
-- Where the client folds, `request.swaps` has an old and a new record for each player, in the order of their first
-- rows. On a board with history, `request.afters` then has the player's score after each row.
-- uses: text order sets scores arithmetic values? swap? forms records? rounds? sort_keys? out_of_step? moments? log?

local rows = request.players

-- The players' records, with false for a player who has none.
local function load_all(players)
  local found = redis.call('ZMSCORE', SCORES[1], unpack(players))
  local packed = records and redis.call('HMGET', RECORDS[1], unpack(players))
  local details = DETAILS and redis.call('HMGET', DETAILS[1], unpack(players))
  for i = 1, #players do
    local record = found[i] and tonumber(found[i])
    if record and packed and packed[i] then
      record = records.unpacked(record, packed[i])
      if details then record.details = details[i] or '' end
    end
    found[i] = record
  end
  return found
end

-- Returns the new records, and the rows to redo.
local function swap_all(olds, first_rows)
  local news, redo = {}, {}
  for i, old in ipairs(olds) do
    local sent = request.swaps[i]
    if sent and (request.position or forms.is_same(old, sent[1])) then
      news[i] = forms.is_same(old, sent[2]) and old or forms.from_wire(sent[2]) or false
    else
      redo[#redo + 1] = {row = first_rows[i], records = {forms.to_wire(old)}}
    end
  end
  return news, redo
end

local function call_with(command, key, arguments)
  return arguments[1] and redis.call(command, key, unpack(arguments))
end

-- May refuse an index that is out of step, so call it before any other change.
local function update_index(players, olds, news)
  local removed, added, r, a = {false}, {false, false}, 0, 0
  for i, player in ipairs(players) do
    if news[i] ~= olds[i] then
      if olds[i] then removed[r + 1], r = sort_keys.member_of(1, player, olds[i]), r + 1 end
      added[a + 1], added[a + 2], a = '0', sort_keys.member_of(1, player, news[i]), a + 2
    end
  end
  for _, score in ipairs(call_with('ZMSCORE', INDEX[1], removed) or {}) do
    if not score then out_of_step() end
  end
  call_with('ZREM', INDEX[1], removed)
  call_with('ZADD', INDEX[1], added)
end

-- `value_of` gives a new record's value in the hash, or false for none.
local function update_hash(key, players, olds, news, value_of)
  local fields, gone, count = {false, false}, {}, 0
  for i = 1, #players do
    if news[i] ~= olds[i] then
      local value = type(news[i]) == 'table' and value_of(news[i])
      if value then fields[count + 1], fields[count + 2], count = players[i], value, count + 2 end
      if not value then gone[#gone + 1] = players[i] end
    end
  end
  call_with('HSET', key, fields)
  call_with('HDEL', key, gone)
end

local function store_all(players, olds, news, gains)
  if sort_keys then update_index(players, olds, news) end
  local arguments, count, score_in = {false, false}, 0, order.score_in
  for i = 1, #players do
    if news[i] ~= olds[i] then
      arguments[count + 1], arguments[count + 2], count = text(score_in(news[i])), players[i], count + 2
      if rounds then rounds.count_change(gains, olds[i], news[i]) end
    end
  end
  call_with('ZADD', SCORES[1], arguments)
  if records then update_hash(RECORDS[1], players, olds, news, records.pack) end
  if DETAILS then
    update_hash(DETAILS[1], players, olds, news, function(new) return new.details ~= '' and new.details end)
  end
  if rounds then rounds.store_gains(1, gains) end
end

function bulk()
  sets.open(scores.route(nil, request.league))
  local players, first_rows, places, count = {}, {}, {}, 0
  for row = 1, #rows do
    if not places[rows[row]] then
      count = count + 1
      players[count], first_rows[count], places[rows[row]] = rows[row], row, count
    end
  end
  local olds, news, redo = load_all(players), {}, nil
  if swap then news, redo = swap_all(olds, first_rows) end
  if redo and redo[1] then return nil, {redo = redo} end

  local mode, fold, changed, gains = request.mode or DEFAULT_MODE, values or arithmetic.fold, 0, {}
  local all_details, amounts, afters, of_round = request.details or {}, request.amounts, request.afters, {}
  local before_first, entries = log and moments.next(1, #rows) - 1, log and {unpack(rows)}
  for row = 1, #rows do
    local place, amount, details = places[rows[row]], tonumber(amounts[row]), all_details[row]
    if type(details) == 'string' then
      of_round[details] = of_round[details] or {round = details}
      details = of_round[details]
    end
    local old = olds[place] or nil
    if not swap then
      old = news[place] or old
      news[place] = fold(mode, old, amount, details)
    end
    if news[place] ~= old then changed = changed + 1 end
    if rounds and not gains[details.round] and details.round ~= '' then
      rounds.admit(1, details.round)
      rounds.gain(gains, details.round, 0)
    end
    if log then
      local after = afters and afters[row] or order.score_in(news[place])
      entries[row] = {rows[row], amount, after, mode, before_first + row, 0, details or false}
    end
  end
  if changed > 0 then
    store_all(players, olds, news, gains)
    sets.changed[1] = changed
    -- With no changes of its own, apply() stores only the bystanders of head-to-head.
    if request.position then sets.apply('score', {}) end
  end
  if log then log.add_all(1, entries) end
  return 0
end
