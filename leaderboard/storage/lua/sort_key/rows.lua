-- The rows come from the index. Each must have the same score in the set, and the set must have as many players ahead
-- of the first and the last, or another program has moved someone else in or out.
-- keys: SCORES[] INDEX[]
-- commands: ZMSCORE

-- The positions, among the rows last read, that have the score of the row before and yet do not tie with it.
local untied = empty

function rows_at(standings, first, last)
  local members, sub, read_number = members_at(INDEX[standings], first, last), string.sub, struct.unpack
  -- Lua grows a table slowly, so these start as copies.
  local players, rows = {unpack(members)}, {unpack(members, 1, 2 * #members)}
  for i = 1, #members do players[i] = sub(members[i], id_start) end
  local scores, score, last_key = redis.call('ZMSCORE', SCORES[standings], unpack(players)), nil, nil
  -- The first position that has the last row's score.
  local last_run = first
  for i = 1, #members do
    local member, last_score = members[i], score
    if scores[i] ~= scores[i - 1] then score = tonumber(scores[i]) or out_of_step() end
    local key = score == last_score and sub(member, 1, key_length)
    if not key or key ~= (last_key or sub(members[i - 1], 1, key_length)) then
      -- A positive score is cheaper to read from its key than to make a key of.
      if not (score > 0 and -read_number('>d', member, score_start) == score)
        and sub(member, score_start, score_start + 7) ~= sortable(score)
      then
        out_of_step()
      end
      if key then untied[#untied + 1] = first + i - 1 else last_run = first + i - 1 end
    end
    rows[2 * i - 1], rows[2 * i], last_key = players[i], score, key
  end
  players_in[rows] = players
  if last_run > first then check_players_ahead(standings, score, last_run) end
  check_players_ahead(standings, rows[2], first == 0 and 0)
  if first == 0 then return rows, 1, 0 end
  return rows, standing_at(standings, first, sub(members[1], 1, key_length))
end

local window_by_score = window

function window(standings, size, first, count)
  untied = {}
  local found = window_by_score(standings, size, first, count)
  found[#found + 1] = untied
  return found
end
