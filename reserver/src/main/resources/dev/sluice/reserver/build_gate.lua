-- One numbered step of a rebuild: 'load' merges records and forgets unreadable pending claims,
-- 'open' opens the gate, and 'first' opens one that has never been open.
-- Out: {'ok'}, also for a step that has been done, or {'closed'} if the rebuild has been overtaken.
local epoch, step, action, packed = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]

local function main()
  local found = call('HMGET', meta, 'epoch', 'step')
  if found[1] == epoch and tonumber(found[2]) >= step then return {'ok'} end
  if tonumber((enter(epoch, 'step'))) ~= step - 1 then return {'closed'} end
  local now = whole(clock())
  if action == 'load' then
    merge(packed)
    if #ARGV > 4 then call('HDEL', pending, unpack(ARGV, 5)) end
  elseif action == 'open' then
    call('HSET', meta, 'state', 'open', 'opened_at', now)
  else
    call('HSET', meta, 'state', 'open', 'opened_at', 0, 'lease', 0)
  end
  call('HSET', meta, 'step', step, 'touched', now)
  return {'ok'}
end
