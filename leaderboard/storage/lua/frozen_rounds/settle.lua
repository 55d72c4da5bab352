-- A list that was read only for a refused score is not stored, since nothing would then give it its TTL.
-- keys: HELD_ROUNDS[]
-- commands: SET

for standings, names in pairs(held_rounds) do
  if changes[standings] then redis.call('SET', HELD_ROUNDS[standings], cmsgpack.pack(names)) end
end
