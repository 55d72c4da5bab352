-- The sorted set does not know who has more rounds, so it cannot tell how many players are ahead.

function check_players_ahead(_standings, _score) end
