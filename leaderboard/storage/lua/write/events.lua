-- Publishes events. The `fields` of an event are JSON text that starts with a comma.
-- uses: text order leagues? seating? records? rounds?

-- `player` is given with the event of one player's change.
local function publish(set, kind, fields, player)
  if leagues then
    if seating and player then fields = seating.publish(set, kind, fields, player) end
    return leagues.publish(leagues.name(set), kind, fields)
  end
  -- EVENT_START is an event's JSON up to the closing quote of the board's name. Of rolling windows, only the score's
  -- own window and the current one have events.
  local start = EVENT_START
  if WINDOWS then start = WINDOWS[set].event_start end
  if start then redis.call('PUBLISH', CHANNEL, start .. '","type":"' .. kind .. '"' .. fields .. '}') end
end

-- JSON has no infinity, which is the only number that does not give 0 when subtracted from itself.
local function json(number)
  return number and number - number == 0 and text(number) or 'null'
end

-- Publishes a change that sets.apply() has stored and ranked.
local function announce(kind, change)
  local player, old, new = cjson.encode(change.player), order.score_in(change.old), order.score_in(change.new)
  local fields
  -- Formatting the four numbers at once is five times as fast. On a 32-bit server, %d holds no larger ones.
  if old and new and old % 1 == 0 and new % 1 == 0 and old * old + new * new < 4e18 then
    fields = string.format(',"player":%s,"score":%d,"rank":%d,"previous_score":%d,"previous_rank":%d',
      player, new, change.rank, old, change.old_rank)
  else
    fields = string.format(',"player":%s,"score":%s,"rank":%s,"previous_score":%s,"previous_rank":%s',
      player, json(new), json(change.rank), json(old), json(change.old_rank))
  end
  if records and type(change.new) == 'table' then
    fields = fields .. records.describe(change.new) .. (rounds and rounds.describe(change.new, change.round) or '')
  end
  publish(change.set, kind, fields, change.player)
end

events = {publish = publish, announce = announce}
