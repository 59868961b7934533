-- Applies the journal entry that comes next. A rebuild passes its epoch.
-- Out: {'ok', version} also for an entry that the gate has had, {'gap', version} for one that is
--      too new, {'list', version} if its allow list must be staged first, or {'closed'}.

-- Swaps in the list that the rules name. False if it is not there yet.
local function promote_list(rules)
  local wanted = list_of(rules)
  if call('HGET', allow, 'list') == wanted then return true end
  local found = call('HMGET', staged, 'list', 'chunk')
  if found[1] ~= wanted or found[2] ~= 'done' then return false end
  call('UNLINK', allow)
  call('RENAME', staged, allow)
  call('HSET', staged, 'list', SENTINEL)
  return true
end

local function main(epoch, previous, next_head, parity, rules, stock, changes)
  local head, lease, screen, withheld =
    enter(epoch ~= '' and epoch or nil, 'head', 'lease', 'screen', 'withheld')
  local version = version_of(head)
  if head ~= previous then
    if version < version_of(previous) then return {'gap', version} end
    if head == next_head or version > version_of(next_head) then return {'ok', version} end
    error('the journal has another history')
  end
  local fields = {'head', next_head, 'parity', parity}
  if rules ~= '' then
    if not promote_list(rules) then return {'list', version} end
    -- Gateways that screen by the old list must stop before anybody new gets in.
    call('HSET', meta, 'rules', rules, 'lease', whole(math.max(lease, screen)))
  end
  merge(changes)
  for item, units in pairs(amounts(stock)) do
    fields[#fields + 1] = 'available:' .. whole(item)
    fields[#fields + 1] = whole(units)
  end
  call('HSET', meta, unpack(fields))
  if withheld then call('HDEL', meta, 'withheld') end
  return {'ok', version_of(next_head)}
end
