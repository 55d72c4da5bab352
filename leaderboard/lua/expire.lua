#!lua flags=allow-oom
-- Sets the expiry `request` milliseconds from now, or clears it when that is nil.
--use board ties leagues sheets once emptying

return once(function()
  check_whole()
  local at = request and math.floor(clock()) + request
  if at and season and season.expires then at = math.min(at, season.expires) end
  if request == 0 then
    empty_season()
  else
    store_deadline(at)
    at = at or season and season.expires
    expire(PARKED, at)
    for _, sheet in ipairs(sheets) do
      expire(sheet.set, at)
      sheet.expires, sheet.changes, sheet.touched = at or -1, 0, true
    end
  end
  publish_everywhere('expiry', ',"expires":' .. (at and text(at / 1000) or 'null'))
  return true
end)
