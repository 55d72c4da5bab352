-- A player's score, or false.
-- uses: layout leagues? cohorts?

layout()
local set = NAMED_LEAGUE or leagues and leagues.with_score(request.player) or 1
local is_elsewhere = NAMED_COHORT and cohorts.of(set, request.player) ~= NAMED_COHORT
return cmsgpack.pack(not is_elsewhere and tonumber(redis.call('ZSCORE', SCORES[set], request.player)) or false)
