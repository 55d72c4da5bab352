-- Numbers as text, and decimal rounding.

-- Text that reads back as the same number. Lua's own conversion keeps only 14 digits.
local function text(number)
  if number % 1 == 0 and number < 1e18 and number > -1e18 then return string.format('%d', number) end
  local short = string.format('%.15g', number)
  return tonumber(short) == number and short or string.format('%.17g', number)
end

-- Rounds to 9 decimal places, or to as many as fit in 15 digits beside the integer part of `largest`.
local function rounded(number, largest)
  if number % 1 == 0 then return number end
  local digits = largest < 1e6 and 6 or #string.format('%.0f', math.floor(largest))
  return tonumber(string.format('%.' .. math.max(1, 15 - digits) .. 'f', number))
end
