-- Numbers as text, and decimal rounding.

-- Text that reads back as the same number. Lua's own conversion keeps only 14 digits.
local function text(number)
  if number % 1 == 0 then
    -- %d is the fastest, but on a 32-bit server it holds no more than this.
    if number < 2e9 and number > -2e9 then return string.format('%d', number) end
    if number < 1e18 and number > -1e18 then return string.format('%.0f', number) end
  end
  local short = string.format('%.15g', number)
  return tonumber(short) == number and short or string.format('%.17g', number)
end

-- Rounds at the 15th significant digit of `largest`, but keeps one decimal place at least.
local function rounded(number, largest)
  if number % 1 == 0 or largest < 1e-80 then return number end
  -- Neither the logarithm nor `largest` is exact, so look closely where it is next to a power of ten.
  local power = math.floor(math.log10(largest) + 1e-9)
  if largest * (1 + 5e-16) < 10 ^ power then power = power - 1 end
  return tonumber(string.format('%.' .. math.max(1, 14 - power) .. 'f', number))
end
