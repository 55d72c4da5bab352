-- A row takes time in proportion to its player's rounds and their values. Where there are many, the rest of the step is
-- left for the client to send again. An even number of rows keeps the sides of a match together.
-- needs: standings
-- keys: ROUNDS[]
-- commands: HLEN

do
  local rounds = 1
  for standings = 1, last_played do rounds = math.max(rounds, redis.call('HLEN', ROUNDS[standings])) end
  for i = #request.players, 2 * math.ceil(4000 / rounds / (1 + #value_names)) + 1, -1 do request.players[i] = nil end
end
