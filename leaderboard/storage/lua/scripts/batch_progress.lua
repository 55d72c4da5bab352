#!lua flags=no-writes
-- The number of rows done of the batch `request.id`, or false.
-- needs: begin_read ids

local progress = recall_id(request.id)
return cmsgpack.pack(progress and progress[1])
