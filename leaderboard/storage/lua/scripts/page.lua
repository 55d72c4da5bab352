#!lua flags=no-writes
-- `request.count` rows from position `request.first`.
-- needs: begin_read standings rows

return cmsgpack.pack(window(shown, checked_size(shown), request.first, request.count))
