-- Unlike side keys, these outlive the set's last member.
-- keys: LOG[] LATEST[] BASES[] VOIDED[] LOG_METADATA[]

local function log_keys(standings)
  return {LOG[standings], LATEST[standings], BASES[standings], VOIDED[standings], LOG_METADATA[standings]}
end
