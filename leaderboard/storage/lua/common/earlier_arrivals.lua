-- Scores with the same time keep the order in which they came, so each gets a microsecond more than the one before.
-- A counter for each time would grow without end. Instead times share a few thousand counters, which can put a
-- season's scores off by a millisecond once it has taken four million.
-- needs: numbers
-- commands: HINCRBY

-- Counts a score with the time `at` in the hash `key`, and returns the microseconds that it gets.
local function earlier_arrivals(key, at)
  return redis.call('HINCRBY', key, text(at % 4093), '1') - 1
end
