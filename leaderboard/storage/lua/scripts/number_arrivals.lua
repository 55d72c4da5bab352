-- One step of giving a log's backdated entries the order among equal times that they would have got under `first`.
-- It is passed the log's five keys, a key for its copy, and the season's counters. It takes and returns its progress,
-- which is false at the end. It needs no record in WRITERS: a repeat gives larger numbers in the same order.
-- uses: arrivals log_rewriting

local log, latest, _, _, metadata, copy, counters = unpack(KEYS, #KEYS - 6)
local keys, details_field = {log = log, latest = latest, metadata = metadata, copy = copy}, 7
local _, progress, is_done = log_rewriting.copy(keys, request.progress, 250, function(_, _, packed)
  local entry = cmsgpack.unpack(packed)
  local details = entry[details_field]
  if not (details and details.at) then return packed end
  local earlier = arrivals.count_earlier(counters, details.at)
  details.after = earlier > 0 and earlier or nil
  return cmsgpack.pack(entry)
end)
log_rewriting.share_expiry(keys, counters)
return cmsgpack.pack(not is_done and progress)
