#!lua
-- Replaces the rules that the client read with request.rules.
-- Extra keys: parked scores, the rebuilding flag, then the sets that the new rules would bring in.
--use board ties leagues sheets once emptying

local function holds_scores()
  for _, sheet in ipairs(sheets) do
    if call('EXISTS', sheet.set) == 1 then return true end
  end
  if call('EXISTS', PARKED) == 1 then return true end
  return season and call('ZCOUNT', board.SEASONS, season.forget and '(' .. text(season.forget) or '-inf', '+inf') > 0
end

return once(function()
  check_whole()
  for _, listener in ipairs(request.listeners) do
    if not redis.acl_check_cmd('PUBLISH', listener.channel, '') then refuse('MAY_NOT publish') end
  end
  if request.fixed and holds_scores() then refuse('HOLDS_SCORES ' .. request.fixed) end
  if request.cap and call('ZCARD', sheets[1].set) > request.cap then refuse('OVER_CAP') end
  if #KEYS > extra + 2 and call('EXISTS', unpack(KEYS, extra + 3)) > 0 then refuse('KEY_TAKEN') end
  if request.fixed and hall then call('UNLINK', board.MOVES) end
  if request.reindex then call('SET', KEYS[extra + 2], 1, 'PX', 5000) end
  call('SET', RULES, request.rules)
  for _, listener in ipairs(request.listeners) do publish(listener, 'rules') end
  return true
end)
