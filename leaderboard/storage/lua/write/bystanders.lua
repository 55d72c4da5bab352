-- Stores the records of the players whom a write moves, though it gives them no score. They get no events.
-- `request.bystanders` has those records, and `request.position` is where the history was when the client ranked them.
-- uses: order forms position

bystanders = {}

local changes = {}

-- May refuse, so call it before the script's first change.
function bystanders.plan()
  if request.position and request.position ~= position.digest() then error({err = 'RANKTOP REPLAY_OUTDATED'}) end
  for player, sent in pairs(request.bystanders or {}) do
    local old = order.checked_record(1, player)
    if old and not forms.is_same(old, sent) then
      changes[#changes + 1] = {set = 1, player = player, old = old, new = forms.from_wire(sent)}
    end
  end
end

-- sets.lua calls this with its own `store` and `changed`, between a write's first changes and their new ranks.
function bystanders.store(store, changed)
  local count = changed[1] or 0
  for _, change in ipairs(changes) do store(change) end
  if changes[1] then changes, changed[1] = {}, count end
end
