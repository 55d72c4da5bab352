-- `request.count` rows from the position `request.first`.
-- uses: layout rows

layout()
return cmsgpack.pack(rows.window(SHOWN, rows.standings.checked_size(SHOWN), request.first, request.count))
