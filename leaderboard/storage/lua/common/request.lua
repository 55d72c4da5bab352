-- What the caller asks for: a table of named fields.
-- args: REQUEST

local request = cmsgpack.unpack(REQUEST)
