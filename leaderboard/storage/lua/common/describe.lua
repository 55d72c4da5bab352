-- needs: numbers

-- The fields of the event for one player's change, as JSON. `before` and `after` are the player's ranks.
local function describe(player, old, new, before, after)
  local fields = ',"player":%s,"score":%d,"rank":%d,"previous_score":%d,"previous_rank":%d'
  -- On a 32-bit server, %d holds no more than this.
  if old and new and old % 1 == 0 and new % 1 == 0 and old * old + new * new < 4e18 then
    return string.format(fields, cjson.encode(player), new, after, old, before)
  end
  -- JSON has no infinity, which is the only number that does not give 0 when subtracted from itself.
  local function json(number) return number and number - number == 0 and text(number) or 'null' end
  fields = string.gsub(fields, '%%d', '%%s')
  return string.format(fields, cjson.encode(player), json(new), json(after), json(old), json(before))
end
