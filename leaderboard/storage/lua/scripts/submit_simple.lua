#!lua
-- As submit, for a submission that has no option but its mode.
-- needs: replay layout permissions request shortcut end_shortcut begin_write submission

local reply = cmsgpack.pack(submit(request))
-- needs: end_write
