-- Judges purchases in order, and claims units for those that pass. A refusal writes nothing.
-- Out: {'stale', rules} if the claims were made on other rules, or
--      {'ok', a letter for each claim, the records of returning buyers, the version}.
local tag, admit, packed = ARGV[1], ARGV[2] == '1', ARGV[3]

local function listed(buyer)
  local bucket = call('HGET', allow, sub(buyer, 1, 2))
  return bucket and string.find(bucket, buyer, 1, true)
end

local function with_totals(packed_shelf)
  local shelf = open_shelf(packed_shelf)
  shelf.owned, shelf.units = {}, 0
  for i = 1, #shelf do shelf.units = shelf.units + tally(shelf[i], shelf.owned, 1) end
  return shelf
end

-- 'l' for a limit, 's' for sold out, 'i' for too few, or nil.
local function refusal(claim, shelf, free)
  local lines, high, low = byte(claim, 20, 22)
  local units, short = shelf and shelf.units or 0, nil
  for at = 23, 17 + 6 * lines, 6 do
    local a, b, c, d, e, f = byte(claim, at, at + 5)
    local item, quantity, limit = a * 256 + b, c * 256 + d, e * 256 + f
    units = units + quantity
    if limit > 0 and quantity + (shelf and shelf.owned[item] or 0) > limit then return 'l' end
    local left = free[item]
    if left <= 0 then short = 's' elseif left < quantity then short = short or 'i' end
  end
  return units > high * 256 + low and 'l' or short
end

local function main()
  local rules, head, lease, withheld = enter(nil, 'rules', 'head', 'lease', 'withheld')
  if tag_of(rules) ~= tag then return {'stale', rules} end
  local now = clock()
  local closed, screen = shut(rules, now), screened(rules)
  -- What stands in the way of a claim that is otherwise good.
  local hindrance = now < tonumber(lease) and 'w' or not admit and 'u' or nil
  local kept_back = withheld and amounts(withheld, 9) or {}
  local opening = {}
  local free = setmetatable({}, {__index = function(free, item)
    opening[item] = free_units(item) - (kept_back[item] or 0)
    free[item] = opening[item]
    return opening[item]
  end})

  local claims, count = split(packed)
  local hashes, stored = shelves_of(claims, count)
  local stamp = struct.pack('>I6', now)
  local verdicts, shown, shelves, order, newcomers, made, fields = {}, {}, {}, {}, {}, {}, 0
  for i = 1, count do
    local claim, buyer = claims[i], hashes[i]
    local id, shelf, verdict = sub(claim, 3, 18), shelves[buyer] or stored[i], nil
    if shelf then
      if type(shelf) == 'string' then
        shelf = with_totals(shelf)
        shelf.ordered = shelves[buyer] ~= nil
        shelves[buyer] = shelf
      end
      local dead = not shelf[id] and call('HGET', records, id)
      if dead then shown[#shown + 1] = dead end
      if dead or shelf[id] then verdict = 'r' end
    end
    verdict = verdict or closed or screen and not listed(buyer) and 'x'
      or refusal(claim, shelf, free) or hindrance or 'q'
    verdicts[i] = verdict
    if verdict == 'q' then
      tally(claim, free, -1)
      made[fields + 1], made[fields + 2], fields = id, stamp .. claim, fields + 2
      if not (shelf and shelf.ordered) then order[#order + 1] = buyer end
      if shelf then
        shelf[#shelf + 1], shelf[id], shelf.ordered = claim, #shelf + 1, true
        shelf.units = shelf.units + tally(claim, shelf.owned, 1)
      else
        shelves[buyer], newcomers[#newcomers + 1] = claim, buyer
      end
    elseif verdict == 'r' and shelf[id] then
      shown[#shown + 1] = shelf[shelf[id]]
    elseif verdict == 'l' and shelf and shelf.shown ~= #shelf then
      shown[#shown + 1] = table.concat(shelf, '', (shelf.shown or 0) + 1)
      shelf.shown = #shelf
    end
  end

  if fields > 0 then
    for item, units in pairs(opening) do opening[item] = units - free[item] end
    store_shelves(order, shelves, newcomers)
    add_pending(opening)
    call('HSET', pending, unpack(made))
  end
  return {'ok', table.concat(verdicts), table.concat(shown), version_of(head)}
end
