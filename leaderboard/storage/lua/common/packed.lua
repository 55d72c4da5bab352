-- A whole record as one string, which the client hands from one script to another without reading it.
-- needs: record

-- False for none.
local function packed_whole(record)
  return record and cmsgpack.pack(record) or false
end

-- `row` is the submission that gives the player this record, if there is one.
local function unpacked_whole(packed, _row)
  return packed and cmsgpack.unpack(packed) or nil
end
