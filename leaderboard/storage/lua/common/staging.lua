-- For the steps that build standings aside. They work on the staged sets, whose twins are the board's own.
-- needs: twins contents changes board_end
-- commands: PEXPIRE

check_twins(itself, twin)
first_live_set = twin(1)

local staging_lifetime = 600000

-- Staged sets are not closed like the board's own. They expire unless the next step comes. Returns their sizes.
local function end_staging_step()
  local sizes = {}
  for i, standings in ipairs(replaced) do
    changes[standings], sizes[i] = nil, measure(standings)
    for _, key in ipairs(keys_of(standings)) do redis.call('PEXPIRE', key, staging_lifetime) end
  end
  return sizes
end
