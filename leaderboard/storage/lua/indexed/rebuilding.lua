-- For each step of a rebuild. While this flag lives, calls that find the index out of step wait and do not fail.
-- keys: REBUILDING
-- commands: SET

redis.call('SET', REBUILDING, 1, 'PX', 5000)
