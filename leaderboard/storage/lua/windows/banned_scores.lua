-- Each window is a season, and so has its own hash of banned scores.
-- keys: WINDOW_BANNED_SCORES[]

function banned_slot(standings)
  banned_key = WINDOW_BANNED_SCORES[standings]
  return 1
end
