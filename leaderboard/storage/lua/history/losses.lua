-- Notes when a season's entries go, in CALENDAR, which outlasts the season's own keys. From these notes,
-- operations/history/following.py learns that a reader's cursor has missed something.
--
-- Each field is `lost-KIND:SEASON` and holds a moment:
--
--   emptied  The entries up to this moment are gone.
--   expires  The entries up to this moment go at this moment.
--   late     The last entry that came after the season's end. It goes when the season passes `keep`.
--   rules    Up to this moment entries may have gone under other rules, or with the history off. It has no season.
-- uses: text clock

losses = {}

local function field_of(kind, label)
  return 'lost-' .. kind .. ':' .. (label or '')
end

local function moment_in(field)
  return tonumber(redis.call('HGET', CALENDAR, field)) or 0
end

function losses.note(kind, moment, label)
  local field = field_of(kind, label)
  redis.call('HSET', CALENDAR, field, text(math.max(moment, moment_in(field))))
end

-- `deadline` is in Unix milliseconds, or nil for never. An earlier expiry that has run out stays noted.
function losses.note_expiry(deadline)
  local earlier = moment_in(field_of('expires', SEASON))
  if earlier > 0 and earlier <= clock() * 1000 then losses.note('emptied', earlier, SEASON) end
  redis.call('HDEL', CALENDAR, field_of('expires', SEASON))
  if deadline then losses.note('expires', deadline * 1000, SEASON) end
end

-- For a season that has passed `keep`. All such seasons share one note, without a label.
function losses.forget(label)
  local late = moment_in(field_of('late', label))
  if late > 0 then losses.note('late', late) end
  redis.call('HDEL', CALENDAR, field_of('late', label), field_of('expires', label), field_of('emptied', label))
end
