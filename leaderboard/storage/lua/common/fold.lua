-- What a submitted amount does to a player's score. This is a pure function.
-- needs: numbers
-- constants: DESCENDING

-- Returns the new score and, where ZINCRBY would give exactly that score, the increment. `old` is nil for a newcomer.
local function fold(mode, old, amount)
  if mode ~= 'add' then
    return mode == 'best' and old and (DESCENDING and math.max or math.min)(old, amount) or amount
  end
  old = old or 0
  -- Compare before adding, because 2^53 + 1 comes out as 2^53.
  if old > 2 ^ 53 or old < -2 ^ 53 or (amount > 0 and old > 2 ^ 53 - amount) or (amount < 0 and old < -2 ^ 53 - amount)
  then
    error({err = 'RANKTOP TOO_LARGE'})
  end
  local sum = old + amount
  if old == 0 or amount == 0 then return sum, amount end
  local new = sum % 1 == 0 and sum or rounded(sum, math.max(math.abs(old), math.abs(amount)))
  return new, new == sum and amount or nil
end

-- The same for a player's whole record. It returns `old` itself if nothing changes.
local fold_record = fold

-- What is left of a record when a row is retracted: `old` itself, a smaller record, or nil.
local function retracted(old, row)
  return old ~= row and old or nil
end
