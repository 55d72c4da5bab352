#!lua flags=no-writes
-- Runs the board's fold over submissions that the client gives, and reads nothing else.
--
-- `request.lengths` says how many belong to each player. `modes`, `amounts`, `details` and in a game `sets` have an
-- item for each. The mode 'base' stands for the packed record in `details`, and 'remove' for none.
-- A hall's base only says when the player arrived there.
-- Returns for each player and each of the sets `request.wanted`: the score, the number of the submission with which
-- they arrived there, and with `request.records` the packed record. With `request.rows`, the records that there are
-- come with their sort keys and details. With `request.trace`, there is the first wanted score after each submission.
-- needs: begin_read standings fold tie packed logged_row derived summary

local modes, amounts, all_details, sets = request.modes, request.amounts, request.details, request.sets
local wanted = request.wanted
local scores, arrivals, packed, rows, keys, trace, done = {}, {}, {}, {}, {}, request.trace and {}, 0

local function folded(i, old)
  local mode, details = modes[i], all_details[i]
  if mode == 'base' then return unpacked_whole(details) end
  if mode == 'remove' or not old and details and details.only_existing then return nil end
  return (fold_record(mode, old, joined_row(amounts[i], details)))
end

for _, length in ipairs(request.lengths) do
  local records, arrived = {}, {}
  for i = done + 1, done + length do
    local standings = sets and sets[i] or 1
    local old = records[standings]
    local new = folded(i, old)
    if standings > last_played then
      arrived[standings] = i
    else
      if new ~= old and not (old and new and ties_with(old, new)) then arrived[standings] = i end
      records[standings] = new
      arrived[derive(records) or 0] = i
    end
    if trace then trace[i] = score_in(records[wanted[1]]) or false end
  end
  done = done + length
  for _, standings in ipairs(wanted) do
    local record, at = records[standings], #scores + 1
    scores[at], arrivals[at] = score_in(record) or false, arrived[standings] or 0
    if request.records then packed[at] = packed_whole(record) end
    if request.rows and record then rows[#rows + 1], keys[#keys + 1] = record, sort_key_for(record) end
  end
end
return cmsgpack.pack({
  scores = scores, arrivals = arrivals, records = packed, keys = keys, details = summarise(rows), trace = trace,
})
