-- Dates a score by its time in `request.times`, in Unix microseconds. A time that is slightly ahead counts as now.
-- When the client sends the scores again, `request.arrivals` has the times of arrival that they got at first.
-- uses: expiry stamps? arrivals?

function backdating(score)
  local at = request.times[score.row]
  if at > score.moment + CLOCK_SKEW * 1000000 then error({err = 'RANKTOP FUTURE'}) end
  if at >= score.moment then return end
  score.at, score.arrival = at, request.arrivals and request.arrivals[score.row]
  if score.arrival then return end
  local earlier = stamps and arrivals.count_earlier(ARRIVALS, at)
  if earlier == 0 then expiry.apply(ARRIVALS, expiry.of_season()) end
  score.arrival = at + (earlier or 0)
end
