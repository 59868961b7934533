-- Changes the catalog, unless it has changed since the caller read it. The rest of ARGV is
-- triples: 'set' an id to a line, 'unset' an id, or 'forget' a sale's description.
-- Out: {'ok'} or {'busy'}.
local index, descriptions = KEYS[1], KEYS[2]
local seen, version = ARGV[1], ARGV[2]

local function main()
  local current = redis.pcall('HGET', index, ' version')
  if type(current) == 'table' then call('UNLINK', index) end
  if type(current) ~= 'string' then current = '' end
  if current == version then return {'ok'} end
  if current ~= seen then return {'busy'} end
  for at = 3, #ARGV, 3 do
    local action, field = ARGV[at], ARGV[at + 1]
    if action == 'set' then
      call('HSET', index, field, ARGV[at + 2])
    else
      call('HDEL', action == 'unset' and index or descriptions, field)
    end
  end
  call('HSET', index, ' version', version, ' run_id', run_id())
  return {'ok'}
end
