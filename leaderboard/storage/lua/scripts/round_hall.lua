#!lua
-- One step of rounding the hall's scores, because ZUNIONSTORE adds in binary and would split 0.1 + 0.2 from 0.3.
-- Returns the next cursor.
-- needs: begin_write leagues numbers rebuilding
-- keys: SCORES[]
-- commands: ZSCAN ZADD

local cursor, rows = unpack(redis.call('ZSCAN', SCORES[hall], request.cursor, 'COUNT', 500))
for i = 1, #rows, 2 do
  local score = tonumber(rows[i + 1])
  local exact = math.abs(score) < 2 ^ 53 and rounded(score, math.abs(score)) or score
  if exact ~= score then redis.call('ZADD', SCORES[hall], text(exact), rows[i]) end
end
local reply = cmsgpack.pack({cursor = cursor})
-- needs: end_write
