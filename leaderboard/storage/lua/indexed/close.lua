-- An index lives exactly as long as its set.
-- keys: SCORES[] INDEX[] INDEX_METADATA[]
-- commands: EXISTS UNLINK

for standings in pairs(changes) do
  if redis.call('EXISTS', SCORES[standings]) == 0 then
    redis.call('UNLINK', INDEX[standings], INDEX_METADATA[standings])
  else
    expire(INDEX[standings], deadline_of(standings))
    expire(INDEX_METADATA[standings], deadline_of(standings))
  end
end
