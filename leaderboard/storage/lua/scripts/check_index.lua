#!lua flags=no-writes
-- Whether each tie index agrees with its set in size, and in the first and last `request.rows` rows.
-- The best ten are also checked against their records.
-- needs: begin_read standings rows played

local in_step = pcall(function()
  for standings = 1, standings_count do
    local size = checked_size(standings)
    window(standings, size, 0, request.rows)
    for _, player in ipairs(players_at(standings, 0, 9)) do checked_record(standings, player) end
    window(standings, size, math.max(0, size - request.rows), request.rows)
  end
end)
return cmsgpack.pack({in_step = in_step, oldest_season = oldest_season()})
