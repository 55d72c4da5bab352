-- needs: windows

local deadline_of_first = deadline_of

function deadline_of(standings)
  if standings == 1 then return deadline_of_first(1) end
  return windows[standings].expires
end
