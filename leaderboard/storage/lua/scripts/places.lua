#!lua flags=no-writes
-- For those of `request.players` who have a score: {player, score, ...}, their ranks, and their details.
-- needs: begin_read standings rows

checked_size(shown)
local rows, ranks = {}, {}
for _, player in ipairs(request.players) do
  local record = checked_record(shown, player)
  if record then
    local score, count = score_in(record), #ranks + 1
    check_players_ahead(shown, score)
    rows[2 * count - 1], rows[2 * count], ranks[count] = player, score, rank_of(shown, player, record)
  end
end
return cmsgpack.pack({rows, ranks, details_of(shown, rows)})
