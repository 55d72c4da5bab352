#!lua flags=no-writes
-- A player's score, or false.
-- needs: begin_read standings scores

return cmsgpack.pack(score_of(shown_for(request.player), request.player) or false)
