-- keys: HELD[] WAITING[]

local function held_keys(standings)
  return {HELD[standings], WAITING[standings]}
end
