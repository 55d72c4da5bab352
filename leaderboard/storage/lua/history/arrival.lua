-- A moment is also an entry's id, so it must follow the log's last even if the clock has stepped back.
-- needs: entry_id
-- keys: LOG[]
-- commands: XREVRANGE

local moment_by_clock = next_moment
local has_read_last = {}

function next_moment(standings, count)
  if not has_read_last[standings] then
    local last = redis.call('XREVRANGE', LOG[standings], '+', '-', 'COUNT', '1')[1]
    last_moment = math.max(last_moment or math.floor(clock() * 1000), last and moment_of(last[1]) or 0)
    has_read_last[standings] = true
  end
  return moment_by_clock(standings, count)
end
