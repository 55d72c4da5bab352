-- A set is foreign while only other programs have scored in it. Moderating such a set does not make it ranktop's.
-- Each of ranktop's scores adds to a count in WRITERS, in the field '#'. A foreign set has the field '!' instead.

local function writers_have(field)
  return redis.call('HEXISTS', WRITERS, field) + redis.call('HEXISTS', OLD_WRITERS, field) > 0
end

local is_foreign = not writers_have('#') and (writers_have('!') or redis.call('EXISTS', WRITERS, OLD_WRITERS) == 0)

local function close()
  if not is_foreign then return end
  redis.call('HDEL', WRITERS, '#')
  redis.call('HSET', WRITERS, '!', '')
end

foreign_sets = {close = close}
