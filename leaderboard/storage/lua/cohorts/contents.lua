-- Unlike side keys, the seats outlive the set's last member.
-- keys: COHORTS[]
local keys_without_cohorts = keys_of

function keys_of(standings)
  local keys = keys_without_cohorts(standings)
  keys[#keys + 1] = COHORTS[standings]
  return keys
end
