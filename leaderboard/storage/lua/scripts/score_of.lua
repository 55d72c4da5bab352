#!lua flags=no-writes
-- A player's score, or false.
-- needs: begin_read shown

return cmsgpack.pack(shown_score(request.player) or false)
