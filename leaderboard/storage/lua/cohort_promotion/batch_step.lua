-- A step ranks each cohort that it changes. Where that makes too many players, the rest of the step is left for the
-- client to send again. An even number of rows keeps the sides of a match together.
-- needs: members seats
-- args: PROMOTE COHORT_SIZE
-- constants: COHORT_ROWS_IN_A_STEP
if tonumber(PROMOTE) then
  local players, met, room = request.players, {}, COHORT_ROWS_IN_A_STEP
  for i = 1, #players do
    local league = league_named(request.league) or named or league_of(players[i]) or 1
    local key = league .. ':' .. (cohort_of(league, players[i]) or 'newest')
    if not met[key] then met[key], room = true, room - COHORT_SIZE end
    if room <= 0 and i % 2 == 0 then
      for later = #players, i + 1, -1 do players[later] = nil end
      break
    end
  end
end
