-- Refuses because another program has changed a set without its index. During a repair, the client waits instead.

return function()
  error({err = redis.call('EXISTS', REBUILDING) == 1 and 'RANKTOP REBUILDING' or 'RANKTOP OUT_OF_STEP'})
end
