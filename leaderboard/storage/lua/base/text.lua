-- Turns a number into text that reads back as the same number. Lua's own conversion keeps only 14 digits.

-- A write needs each score several times, and decimals are slow to format.
local known

function text(number)
  if number % 1 == 0 then
    -- %d is the fastest, but on a 32-bit server it holds no more than this.
    if number < 2e9 and number > -2e9 then return string.format('%d', number) end
    if number < 1e18 and number > -1e18 then return string.format('%.0f', number) end
  end
  known = known or {}
  if not known[number] then
    local short = string.format('%.15g', number)
    known[number] = tonumber(short) == number and short or string.format('%.17g', number)
  end
  return known[number]
end
