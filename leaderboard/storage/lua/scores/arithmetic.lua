-- What a submitted amount does to a bare score. These are pure functions.
-- scoring/arithmetic.py does the same sums, and a property test holds the two to the same bits.

-- Rounds at the 15th significant digit of `largest`, but keeps one decimal place at least.
local function rounded(number, largest)
  if number % 1 == 0 or largest < 1e-80 then return number end
  -- Neither the logarithm nor `largest` is exact, so look closely where it is next to a power of ten.
  local power = math.floor(math.log10(largest) + 1e-9)
  if largest * (1 + 5e-16) < 10 ^ power then power = power - 1 end
  return tonumber(string.format('%.' .. math.max(1, 14 - power) .. 'f', number))
end

-- Returns the new score and, where ZINCRBY would give exactly that score, the increment. Nil is no score.
-- The mode 'retract' takes a score off again, if the player still has just that score.
local function fold(mode, old, amount)
  if mode == 'retract' then return old ~= amount and old or nil end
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

arithmetic = {rounded = rounded, fold = fold}
