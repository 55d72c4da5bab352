-- The times of arrival of scores, in Unix microseconds.

-- The time of the score that is being stored. Nil means the server's clock.
local arrival = nil
-- On a board with history, the time of a batch's or a match's first row. It marks their entries as one write.
local write_began = nil

-- A stamp is a time of arrival in 14 hexadecimal digits. In two halves, because %x holds 32 bits on a 32-bit server.
local function stamp_text(time)
  return string.format('%07x%07x', math.floor(time / 2 ^ 28), time % 2 ^ 28)
end
