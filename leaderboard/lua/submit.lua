#!lua
-- Applies single scores. Concurrent callers share a call, and each gets a result or a refusal of its own.
-- A submission is {player, amount, mode, only_existing, league, id, profile}.
-- Extra keys: the two generations of ids, then a profile.
--use board ties leagues numbers sheets once scoring

local may_be_banned = #request == 1 or call('EXISTS', BANS) == 1

local function prepare(item)
  if may_be_banned and call('SISMEMBER', BANS, item[1]) == 1 then refuse('BANNED') end
  if item[7] then call('HLEN', KEYS[extra + 3]) end
  return plan(item[1], item[2], item[3], item[4], item[5])
end

local function apply(item)
  local player, id = item[1], item[6] and #item[1] .. ':' .. item[1] .. item[6]
  local earlier = id and recall(extra + 1, id)
  if earlier then
    local result = cmsgpack.unpack(earlier)
    result[7] = true
    return result
  end
  local ok, change = pcall(prepare, item)
  if not ok then return type(change) == 'table' and change.err or change end

  local sheet, rank, before = change.sheet, nil, nil
  if not change.skipped then
    rank, before = carry_out(player, change, announce)
    if item[7] then call('HSET', KEYS[extra + 3], unpack(item[7])) end
  end
  local result = {change.new or false, rank or false, change.old or false, before or false,
    sheet.league or false, season and season.label or false, false}
  if id then remember(extra + 1, id, cmsgpack.pack(result)) end
  return result
end

return once(function()
  -- Outside any one submission, so that during a rebuild the whole call is refused, and the client waits.
  for i = 1, ties and #sheets or 0 do open(sheets[i]) end
  for i = 1, #request do request[i] = apply(request[i]) end
  return request
end)
