-- Lists the later windows as played, so that bans and changes of rules reach them.
-- keys: SEASONS
-- commands: ZADD

for standings in pairs(changes) do
  if standings > 1 then redis.call('ZADD', SEASONS, windows[standings].ends, windows[standings].label) end
end
