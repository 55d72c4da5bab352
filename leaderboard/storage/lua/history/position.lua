-- How far a board's history has come. A table that a client has ranked is right for as long as this stays the same.
-- uses: log_entries

position = {}

-- A staged table has everyone in it, until the changeover.
function position.bans()
  return IS_STAGED and {} or redis.call('SMEMBERS', BANS)
end

-- The moment of the first entry, the rewrites and the undone entries. New entries leave this as it is.
function position.edition()
  local rewrites = redis.call('HGET', LOG_METADATA[1], 'rewrites')
  return {log_entries.first_time(1) or 0, rewrites, redis.call('SCARD', VOIDED[1])}
end

-- False unless a write has left work to its client. operations/opponents/follow_ups.py does that work.
function position.follow_up()
  return redis.call('HGET', LOG_METADATA[1], 'follow-up')
end

-- Notes that the table must be ranked again. The note of a rename says that too, and so stays.
function position.unrank()
  redis.call('HSETNX', LOG_METADATA[1], 'follow-up', '[]')
end

function position.digest()
  local last = log_entries.last_moment(1)
  return redis.sha1hex(cmsgpack.pack(position.edition(), last, position.bans(), position.follow_up()))
end
