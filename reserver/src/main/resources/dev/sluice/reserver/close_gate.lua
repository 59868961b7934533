-- Starts a rebuild: empties the gate but for its pending claims, and marks it with a new epoch.
-- Out: {'ok'}, or {'busy'} if somebody has rebuilt it since the caller looked.
local seen_epoch, epoch, start_head, asked_outside, no_list = unpack(ARGV)

local function main()
  local current = redis.pcall('HGET', meta, 'epoch')
  if type(current) ~= 'string' then current = '' end
  if current == epoch then return {'ok'} end
  if current ~= seen_epoch then return {'busy'} end
  local now, own = clock(), run_id()
  if call('TYPE', pending).ok ~= 'hash' then call('UNLINK', pending) end
  call('UNLINK', meta, records, buyers, allow, staged)
  -- A lease on the old gate may still be running, even if the gate itself was lost.
  call('HSET', meta, 'state', 'building', 'epoch', epoch, 'step', 0, 'touched', whole(now),
    'run_id', own ~= '' and own or asked_outside, 'head', start_head,
    'lease', whole(now + LEASE_MS), 'screen', 0)
  call('HSET', records, SENTINEL, SENTINEL)
  call('HSET', pending, SENTINEL, SENTINEL)
  call('SET', buyers, SENTINEL)
  call('HSET', allow, 'list', no_list)
  call('HSET', staged, 'list', SENTINEL)
  return {'ok'}
end
