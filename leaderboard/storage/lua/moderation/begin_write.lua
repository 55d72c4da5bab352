-- A set is foreign while only other programs have scored in it. Moderating such a set does not make it ranktop's.
-- ranktop's scores leave their count in WRITERS, under '#'. A foreign set has '!' there instead.
-- keys: WRITERS OLD_WRITERS
-- args: KNOWN_RULES
-- commands: HEXISTS EXISTS

local function writers_have(field)
  return redis.call('HEXISTS', WRITERS, field) + redis.call('HEXISTS', OLD_WRITERS, field) > 0
end

local is_foreign = KNOWN_RULES == '' and not writers_have('#')
  and (writers_have('!') or redis.call('EXISTS', WRITERS, OLD_WRITERS) == 0)
