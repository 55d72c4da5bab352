local function rounds_in(record)
  return type(record) == 'table' and record.rounds or empty
end

-- Gives a record the list of its rounds that pack_record() stores.
local function list_round_scores(record)
  local scores = {}
  for i, round in ipairs(rounds_in(record)) do scores[2 * i - 1], scores[2 * i] = round.name, round.score end
  if scores[1] then record.round_scores = scores end
end
