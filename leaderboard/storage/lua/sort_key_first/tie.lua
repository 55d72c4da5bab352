-- needs: sort_key

function ties_with(record, other)
  return sort_key(record) == sort_key(other)
end
