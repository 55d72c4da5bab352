-- A moment is the time at which the server took a score, in Unix microseconds. Each is later than the one before.
-- It is also the id of the score's entry, so it must follow the log's last entry even if the clock has stepped back.
-- uses: clock log_entries?

local last, has_read_log = nil, {}

-- With `count`, it reserves that many moments and returns the first.
local function next_moment(set, count)
  last = last or math.floor(clock() * 1000)
  if log_entries and not has_read_log[set] then
    last, has_read_log[set] = math.max(last, log_entries.last_moment(set)), true
  end
  local moment = last + 1
  last = last + (count or 1)
  return moment
end

moments = {next = next_moment}
