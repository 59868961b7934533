-- Reads each item's counters at one version. An audit passes `recount` to add up the pending
-- claims as well, and may pass a head with the right figures for it, to put them in place.
-- Out: {'ok', head, time, parity, rules, available, pending, recounted or false, claims, repaired},
--      all as they were before any repair.
local recount, right_head, right_available = ARGV[1] == YES, ARGV[2], ARGV[3]

local MOST_RECOUNTED = 5000

local function recounted(items)
  local units, list = {}, {}
  for _, value in ipairs(call('HVALS', pending)) do
    if value ~= SENTINEL then tally(sub(value, 7), units, 1) end
  end
  for item = 0, items - 1 do list[item + 1] = units[item] or 0 end
  return list
end

local function main()
  local rules, head, parity = enter(nil, 'rules', 'head', 'parity')
  local items, claims = items_of(rules), call('HLEN', pending) - 1
  local available, claimed = {}, {}
  for item = 0, items - 1 do available[item + 1], claimed[item + 1] = counters(item) end
  local counted = recount and claims <= MOST_RECOUNTED and recounted(items)
  local repaired = head == right_head
  if repaired then
    for item, units in pairs(amounts(right_available)) do
      call('HSET', meta, 'available:' .. item, units,
        'pending:' .. item, (counted or claimed)[item + 1])
    end
  end
  return {'ok', head, clock(), parity, rules, available, claimed, counted, claims, repaired and 1 or 0}
end
