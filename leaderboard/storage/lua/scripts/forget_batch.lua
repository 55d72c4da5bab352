#!lua flags=allow-oom
-- Frees the batch's id `request.id`.
-- needs: begin_write
-- keys: IDS OLD_IDS
-- commands: HDEL

for _, key in ipairs({IDS, OLD_IDS}) do redis.call('HDEL', key, request.id, 'origin:' .. request.id) end
local reply = cmsgpack.pack(true)
-- needs: end_write
