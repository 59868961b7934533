-- Reads the catalog's index, unless the caller has this version.
-- Out: {'ok' or, if it is missing or from another Redis process, 'closed', version, index}.
local index, known = KEYS[1], ARGV[1]

local function main()
  local found = redis.pcall('HMGET', index, ' version', ' run_id')
  local version = found[1] or ''
  local sound = found[1] and found[2] == run_id()
  local entries = version ~= known and not found.err and call('HGETALL', index) or {}
  return {sound and 'ok' or 'closed', version, entries}
end
