-- keys: HELD_ROUNDS[]
-- commands: SET

for standings, names in pairs(held_rounds) do redis.call('SET', HELD_ROUNDS[standings], cmsgpack.pack(names)) end
