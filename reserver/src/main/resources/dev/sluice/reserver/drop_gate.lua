-- Removes a gate. Unless forced, it refuses one whose sale has started by this server's clock.
-- Out: {'ok'} or {'busy'}.
local force = ARGV[1] == YES

local function main()
  if not force then
    local rules = call('HGET', meta, 'rules')
    if call('HLEN', pending) > 1 or rules and clock() >= starts_at(rules) then return {'busy'} end
  end
  call('UNLINK', unpack(KEYS))
  return {'ok'}
end
