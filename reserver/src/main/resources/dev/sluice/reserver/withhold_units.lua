-- Keeps up to the asked free units from buyers until the next journal entry. The caller holds the
-- lane's lock in the ledger, so that entry is the caller's own unless the caller fails.
-- Out: {'ok', the units withheld}, or {'busy'} if the gate is at another version or withholds already.
local expected_head, token, asked = unpack(ARGV)

local function main()
  local head, withheld = enter(nil, 'head', 'withheld')
  if head ~= expected_head or withheld and sub(withheld, 1, 8) ~= token then return {'busy'} end
  if not withheld then
    local parts = {token}
    for item, units in pairs(amounts(asked)) do
      parts[#parts + 1] = struct.pack('>I2I4', item, math.max(0, math.min(units, free_units(item))))
    end
    withheld = concat(parts)
    call('HSET', meta, 'withheld', withheld)
  end
  return {'ok', sub(withheld, 9)}
end
