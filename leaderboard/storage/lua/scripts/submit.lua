#!lua
-- Applies one score. The request is the submission.
-- needs: begin_write submission

local reply = cmsgpack.pack(submit(request))
-- needs: end_write
