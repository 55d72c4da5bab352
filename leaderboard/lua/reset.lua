#!lua flags=allow-oom
-- Empties one season. Extra keys: parked scores, then the two generations of ids.
--use board ties leagues sheets once emptying

return once(function()
  check_whole()
  empty_season()
  if board.live or not season then call('UNLINK', KEYS[extra + 2], KEYS[extra + 3]) end
  publish_everywhere('reset')
  return true
end)
