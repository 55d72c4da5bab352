#!lua flags=allow-oom
-- Takes the lock with `request.token`. With `request.lock` in its place, it only renews the lock, and with
-- both, it changes the token.
-- needs: begin_write

if request.token then hold_lock(request.token) end
local reply = cmsgpack.pack(true)
-- needs: end_write
