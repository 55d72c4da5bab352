-- Where players stand in a sorted set, under the board's tie rule. A position counts from 0 and is never shared.
-- A rank counts from 1 and follows the tie rule.
--
-- shared_ties.lua describes the functions that every order has. Any other order keeps an index beside the set, takes
-- from shared_ties.lua the functions that it lacks, and adds these:
--
--   holds(set, player, record)  Whether the index agrees with the record.
--   count(set)                  The number of players in the index.
--   update(change)              Follows a change that the set has taken.
--   prune(set, member, score)   Removes an entry that does not match the set, and returns whether it did.
--   add(set, player, record)    Adds an entry that is missing.
--
-- Some also have check_ahead(set, score), which refuses unless the index and the set have equally many players with
-- better scores, and first_with_rank(set, rank), which gives a position or nil.
-- uses: shared_ties out_of_step? dense_ties? first_ties? sort_keys?

order = dense_ties or first_ties or sort_keys or shared_ties

if order ~= shared_ties then
  setmetatable(order, {__index = shared_ties})

  function order.checked_record(set, player)
    local record = shared_ties.record(set, player)
    if record and not order.holds(set, player, record) then out_of_step() end
    return record
  end

  -- Checks what can be seen in constant time: the size, and the leader unless that would mean reading a record.
  function order.checked_size(set)
    local size = shared_ties.checked_size(set)
    if size > 0 and order.count(set) ~= size then out_of_step() end
    if size > 0 and not sort_keys then
      local leader, score = unpack(shared_ties.slice(SCORES[set], 0, 0))
      if not order.holds(set, leader, tonumber(score)) then out_of_step() end
    end
    return size
  end
end
