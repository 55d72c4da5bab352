-- A late score can change a player's place among equal scores and nothing else.
-- LOG_METADATA notes the time of each player's earliest late entry, so that a trim can fold it in time order.
-- needs: score
-- keys: LOG_METADATA[]
-- commands: HGET HSET HINCRBY

for player, wanted in pairs(restated) do
  for _, set in ipairs(wanted.records and not (receipts[player] or {}).held and wanted.sets or {}) do
    reorder(set.standings, player)
  end
  for standings, at in pairs(wanted.earliest or {}) do
    local earliest = math.min(at, tonumber(redis.call('HGET', LOG_METADATA[standings], '<' .. player)) or at)
    redis.call('HSET', LOG_METADATA[standings], '<' .. player, text(earliest))
    redis.call('HINCRBY', LOG_METADATA[standings], 'revision', '1')
  end
end
