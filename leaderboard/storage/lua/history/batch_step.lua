is_one_write, write_began = true, request.write or nil
