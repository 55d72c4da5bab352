-- Stores each set's latest stamp, unless the set has gone meanwhile.
-- keys: INDEX_METADATA[]
-- commands: EXISTS HSET

for standings, last in pairs(last_stamps) do
  if redis.call('EXISTS', INDEX_METADATA[standings]) == 1 then
    redis.call('HSET', INDEX_METADATA[standings], 'last', text(last))
  end
end
