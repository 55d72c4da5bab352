#!lua flags=no-writes
-- {score, rank} for each of `request.players`, or false for one who has no score.
-- needs: begin_read standings order

checked_size(shown)
local places = {}
for i, player in ipairs(request.players) do
  local score = checked_score(shown, player)
  if score then check_players_ahead(shown, score) end
  places[i] = score and {score, rank_of(shown, player, score)} or false
end
return cmsgpack.pack(places)
