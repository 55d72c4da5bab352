#!lua flags=no-writes
-- The number of rows done of the batch `request.id`, or false. A match counts as one.
-- needs: begin_read ids

local progress = recall_id(request.id)
return cmsgpack.pack(progress and progress[1] / (progress[4] or 1))
