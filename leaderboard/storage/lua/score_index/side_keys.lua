-- keys: INDEX[] INDEX_METADATA[]

function side_keys(standings)
  return INDEX[standings], INDEX_METADATA[standings]
end
