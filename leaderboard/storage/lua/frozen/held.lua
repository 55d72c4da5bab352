-- What a freeze holds back. HELD has a MessagePack map for each player whose scores were held:
--
--   record  The packed record that the player would have if nothing were held, or false.
--   stamp   The stamp that goes with it, or false if that is the one on the board.
--   before  The player's score on the board, or false.
--   count   How many scores are waiting. WAITING has this too, unless it is 0.
--   since   The player's entries in the history are secret from this moment on.
--   from    So are those dated from this time on, if the freeze took them off the board.
-- needs: packed fold
-- constants: DEFAULT_MODE
-- keys: HELD[]
-- commands: HGET

-- The maps that this call has changed, by set and player. The `settle` part stores them.
local changed_holds = {}

-- Nil if the player has none.
local function hold_of(standings, player)
  local changed = changed_holds[standings] and changed_holds[standings][player]
  local packed = not changed and redis.call('HGET', HELD[standings], player)
  return changed or packed and cmsgpack.unpack(packed) or nil
end

local function change_hold(standings, player, hold)
  changed_holds[standings] = changed_holds[standings] or {}
  changed_holds[standings][player] = hold
end

-- The record of a hold, to put in the place of `present`. What another program has added meanwhile is not lost.
local function revealed_record(_standings, hold, present)
  local record = unpacked_whole(hold.record)
  if type(record) ~= 'number' or type(present) ~= 'number' or present == hold.before or DEFAULT_MODE == 'set' then
    return record
  end
  return (fold(DEFAULT_MODE, record, DEFAULT_MODE == 'add' and fold('add', present, -(hold.before or 0)) or present))
end
