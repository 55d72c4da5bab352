#!lua flags=allow-oom
-- Takes the lock with `request.token`. With `request.lock` in its place, it only renews the lock.
-- needs: begin_write

if request.token then hold_lock(request.token) end
local reply = cmsgpack.pack(true)
-- needs: end_write
