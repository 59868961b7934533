-- Takes all that dry lanes have asked for. Gateways keep asking, so a lost answer costs one round.
-- Out: {'ok', the requests}.
local demand = KEYS[1]

local function main()
  local requests = redis.pcall('HVALS', demand)
  if requests.err or #requests > 0 then call('DEL', demand) end
  return {'ok', requests.err and {} or requests}
end
