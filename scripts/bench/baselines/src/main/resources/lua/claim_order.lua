-- KEYS: the order, the buyer's units, the sale's limit, then each line's stock.
-- ARGV: each line's quantity.
-- Returns the name of an Outcome.
local order, bought = KEYS[1], KEYS[2]
local found = redis.call('MGET', unpack(KEYS))
if found[1] then return 'ACCEPTED' end

local units = tonumber(found[2] or 0)
for line = 1, #ARGV do units = units + ARGV[line] end
if units > tonumber(found[3] or 0) then return 'LIMIT_REACHED' end

for line = 1, #ARGV do
  local stock = tonumber(found[3 + line] or 0)
  if stock == 0 then return 'SOLD_OUT' end
  if stock < tonumber(ARGV[line]) then return 'INSUFFICIENT_STOCK' end
end

for line = 1, #ARGV do redis.call('DECRBY', KEYS[3 + line], ARGV[line]) end
redis.call('MSET', order, 1, bought, units)
return 'ACCEPTED'
