#!lua flags=allow-oom
-- Makes a sorted set ranktop's, as a score would. moderation/begin_write.lua says how that shows.
-- needs: begin_write changes

touch(1)
local reply = cmsgpack.pack(true)
-- needs: end_write
