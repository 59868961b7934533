-- Describes a gate in any condition.
-- Out: {'ok', 'open', 'building' or 'closed', epoch, head, time, opened at, pending claims,
--       withholding, the process that it was built on, this process, why it broke}.
local HEARTBEAT_MS = 3000

local function main()
  local found = redis.pcall('HMGET', meta,
    'state', 'epoch', 'head', 'run_id', 'touched', 'opened_at', 'withheld', 'cause')
  local state, now = found[1], clock()
  local claims = redis.pcall('HLEN', pending)
  local alive = state == 'open' and found[3] and #found[3] == 20
    or state == 'building' and now - (tonumber(found[5]) or 0) < HEARTBEAT_MS
  if not (alive and type(claims) == 'number' and whole_and_at_home(found[4])) then
    state, claims = 'closed', 1
  end
  return {'ok', state, found[2] or '', found[3] or '', now, tonumber(found[6]) or 0, claims - 1,
    found[7] and 1 or 0, found[4] or '', run_id(), found[8] or ''}
end
