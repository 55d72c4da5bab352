-- Arithmetic that comes out as on paper.

local MAX = 2 ^ 53

-- To 9 decimal places, or as many as fit in 15 digits beside the largest operand.
local function rounded(number, largest)
  if number % 1 == 0 then return number end
  local digits = largest < 1e6 and 6 or #format('%.0f', math.floor(largest))
  return tonumber(format('%.' .. math.max(1, 15 - digits) .. 'f', number))
end

local function sum(a, b)
  -- Compared before adding, because 2^53 + 1 comes out as 2^53.
  if a > MAX or a < -MAX or (b > 0 and a > MAX - b) or (b < 0 and a < -MAX - b) then refuse('TOO_LARGE') end
  local total = a + b
  return total % 1 == 0 and total or rounded(total, math.max(math.abs(a), math.abs(b)))
end
