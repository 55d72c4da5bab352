#!lua
-- As submit, for a submission that has no option but its mode.
-- needs: begin_write shortcut submission

local reply = cmsgpack.pack(submit(request))
-- needs: end_write
