#!lua flags=no-writes
-- The number of players, the time to live and, with `request.timed`, the server's time. No tie index is needed.
-- needs: begin_read shown time_to_live clock

return cmsgpack.pack({size = shown_size(), ttl = time_to_live(shown), now = request.timed and clock()})
