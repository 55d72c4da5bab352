-- A score counts from its own time, `request.times[request.row]`, in microseconds. One that is slightly ahead is now.
-- needs: request
-- constants: CLOCK_SKEW

local function arrival_at(at)
  return at
end

local apply_undated = apply_submitted

function apply_submitted(submitted)
  local row = request.row or 1
  local at = request.times[row]
  if at > submitted.moment + CLOCK_SKEW * 1000000 then error({err = 'RANKTOP FUTURE'}) end
  if at < submitted.moment then
    submitted.at, submitted.arrival = at, request.arrivals and request.arrivals[row] or arrival_at(at)
  end
  return apply_undated(submitted)
end
