-- As plain/shortcut.lua, for a record that changes on a board without seasons or an expiry.
-- needs: fold order fit result bulk describe publish label
-- keys: SCORES[] RECORDS[] DEADLINE LOCK BANS WRITERS
-- args: WRITER_ID WRITE_NUMBER
-- constants: DEFAULT_MODE COMMANDS_DIGEST
-- commands: EXISTS SISMEMBER PTTL HINCRBY HSET

do
  local player, call = request.player, redis.call
  if not season_label and last_write_key == WRITERS
    and call('PTTL', WRITERS) < 0 and call('PTTL', SCORES[1]) == -1 and call('PTTL', RECORDS[1]) == -1
    and (call('EXISTS', DEADLINE, LOCK, BANS) == 0
      or call('EXISTS', DEADLINE, LOCK) == 0 and call('SISMEMBER', BANS, player) == 0)
  then
    local row, old = checked_row(request), checked_size(1) and record_of(1, player)
    local new = old and fold_record(request.mode or DEFAULT_MODE, old, row)
    if new ~= old then
      local old_rank = rank_of(1, player, old)
      store_all(1, {player}, {old}, {new})
      local rank = rank_of(1, player, new)
      publish(1, 'score', describe(player, old, new, old_rank, rank))
      call('HINCRBY', WRITERS, '#', '1')
      local reply = cmsgpack.pack(with_scores({new, rank, old, old_rank, false, false, false}))
      call('HSET', WRITERS, WRITER_ID, WRITE_NUMBER .. COMMANDS_DIGEST .. reply)
      return reply
    end
  end
end
