-- The rows come from the index. Each must have the same score in the set, and the set must have as many players ahead
-- of the first and the last, or another program has moved someone else in or out.
-- keys: SCORES[] INDEX[]
-- commands: ZMSCORE

-- The positions, among the rows last read, that have the score of the row before and yet do not tie with it.
local untied = empty

function rows_at(standings, first, last)
  local members, players, rows = members_at(INDEX[standings], first, last), {}, {}
  for i = 1, #members do players[i] = string.sub(members[i], id_start) end
  local scores = redis.call('ZMSCORE', SCORES[standings], unpack(players))
  for i = 1, #members do
    local member, score = members[i], tonumber(scores[i])
    if not score or sortable(score) ~= string.sub(member, score_start, score_start + 7) then out_of_step() end
    if score == rows[2 * i - 2] and string.sub(member, 1, key_length) ~= string.sub(members[i - 1], 1, key_length) then
      untied[#untied + 1] = first + i - 1
    end
    rows[2 * i - 1], rows[2 * i] = players[i], score
  end
  check_players_ahead(standings, rows[#rows])
  if first == 0 then return rows, 1, 0 end
  if rows[2] ~= rows[#rows] then check_players_ahead(standings, rows[2]) end
  return rows, standing_at(standings, first, string.sub(members[1], 1, key_length))
end

local window_by_score = window

function window(standings, size, first, count)
  untied = {}
  local found = window_by_score(standings, size, first, count)
  found[#found + 1] = untied
  return found
end
