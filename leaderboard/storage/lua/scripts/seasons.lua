#!lua flags=no-writes
-- The labels of the kept seasons that were played, newest first.
-- needs: layout played

return cmsgpack.pack(played_seasons())
