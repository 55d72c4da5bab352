-- keys: SCORES[] INDEX[] INDEX_METADATA[]

function keys_of(standings)
  return {SCORES[standings], INDEX[standings], INDEX_METADATA[standings]}
end
