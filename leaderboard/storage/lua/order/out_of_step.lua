-- Refuses because another program has changed a set without its index. During a repair, the client waits instead.

function out_of_step()
  error({err = redis.call('EXISTS', REBUILDING) == 1 and 'RANKTOP REBUILDING' or 'RANKTOP OUT_OF_STEP'})
end
