-- Cohorts in a write. A player's first score of the season gives them the league's next seat. The ranks in results and
-- events are those within the player's cohort, and each cohort has a channel of its own.
-- uses: text clock order expiry leagues cohorts pending_moves?

seating = {
  -- By league and number, each changed cohort, with how many of its changes have had no event of their own.
  changed = {},
}

-- By league and number, the rows of the cohorts that this call has ranked. move() keeps them in order.
local ranked = {}

function seating.rows(league, cohort)
  local key = league .. ':' .. cohort
  ranked[key] = ranked[key] or cohorts.sorted_rows(league, cohorts.players(league, cohort), false)
  return ranked[key]
end

-- As order.rank(). A player whom another program has added is alone until their next score.
function seating.rank(set, player, record)
  if set >= HALL then return order.rank(set, player, record) end
  local cohort = cohorts.of(set, player)
  local rows = cohort and seating.rows(set, cohort) or {}
  return (cohorts.standing(set, rows, cohorts.place(rows, player) or 1))
end

function seating.note_change(league, cohort, count)
  local counts = seating.changed[league] or {}
  seating.changed[league], counts[cohort] = counts, (counts[cohort] or 0) + count
end

-- Returns the number of the cohort.
function seating.seat(league, player)
  if pending_moves then pending_moves.settle(player) end
  local key = COHORTS[league]
  local seats = redis.call('HINCRBY', key, 'seats', '1')
  if seats == 1 then
    redis.call('HSET', key, 'size', COHORT_SIZE, 'token', text(math.floor(clock() * 1000)) .. leagues.name(league))
  end
  local cohort = math.ceil(seats / redis.call('HGET', key, 'size'))
  local players = redis.call('HGET', key, '#' .. cohort) or ''
  redis.call('HSET', key, '=' .. player, text(cohort), '#' .. cohort, players .. cmsgpack.pack(player))
  return cohort
end

-- Call it when the player's place in the set has changed. `score` is nil if the player has left.
function seating.move(set, player, score)
  local cohort = set < HALL and (cohorts.of(set, player) or score and seating.seat(set, player))
  if not cohort then return end
  seating.note_change(set, cohort, 1)
  local rows = ranked[set .. ':' .. cohort]
  local from = rows and cohorts.place(rows, player)
  if from then table.remove(rows, from) end
  if not (rows and score) then return end
  local row, is_before, to = {player = player, score = score}, cohorts.row_order(set, false), 1
  while rows[to] and is_before(rows[to], row) do to = to + 1 end
  table.insert(rows, to, row)
end

-- Tells the player's cohort of their change. Returns the fields for the league's own event.
function seating.publish(set, kind, fields, player)
  local cohort = set < HALL and cohorts.of(set, player)
  if not cohort then return fields end
  fields = fields .. ',"cohort":' .. cohort
  leagues.publish(leagues.name(set) .. '/' .. cohort, kind, fields)
  seating.note_change(set, cohort, -1)
  return fields
end

-- Gives the seats their league's expiry. Publishes a `batch` event for each cohort's changes that had no event.
function seating.close(changed)
  for set in pairs(changed) do expiry.apply(COHORTS[set], expiry.of(set)) end
  for league, counts in pairs(seating.changed) do
    for cohort, count in pairs(counts) do
      local fields = count > 0 and ',"count":' .. count .. ',"cohort":' .. cohort
      if fields then leagues.publish(leagues.name(league) .. '/' .. cohort, 'batch', fields) end
    end
  end
end
