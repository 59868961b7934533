-- Judges purchases in order, and claims units for those that pass. A refusal writes nothing.
-- `items` lists, as u16s, the items that the claims ask for.
-- Out: {'stale', rules} if the claims were made on other rules, or
--      {'ok', a letter for each claim, the records of returning buyers, the version}.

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
  local lines, high, low, a, b, c, d, e, f = byte(claim, 20, 28)
  local units, short = shelf and shelf.units or 0, nil
  for line = 1, lines do
    if line > 1 then a, b, c, d, e, f = byte(claim, 17 + 6 * line, 22 + 6 * line) end
    local item, quantity, limit = a * 256 + b, c * 256 + d, e * 256 + f
    units = units + quantity
    if limit > 0 and quantity + (shelf and shelf.owned[item] or 0) > limit then return 'l' end
    local left = free[item]
    if left <= 0 then short = 's' elseif left < quantity then short = short or 'i' end
  end
  return units > high * 256 + low and 'l' or short
end

-- Takes units from `free` for the claims that pass, and stores those. Returns the letters, and the
-- records to show.
local function judge(packed, free, closed, screen, hindrance)
  local claims, hashes, stored = shelves_of(packed)
  local stamp = struct.pack('>I6', clock())
  local verdicts, shown, shelves, newcomers, made = {}, {}, {}, {}, {}
  local fresh, fields = 0, 0
  for i = 1, #claims do
    local claim, buyer = claims[i], hashes[i]
    local id, shelf, verdict = sub(claim, 3, 18), shelves[buyer] or stored[i], nil
    if shelf then
      if type(shelf) == 'string' then
        shelf = with_totals(shelf)
        shelf.changed = shelves[buyer] ~= nil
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
      if shelf then
        shelf[#shelf + 1], shelf[id], shelf.changed = claim, #shelf + 1, true
        shelf.units = shelf.units + tally(claim, shelf.owned, 1)
      else
        fresh = fresh + 1
        shelves[buyer], newcomers[fresh] = claim, buyer
      end
    elseif verdict == 'r' and shelf[id] then
      shown[#shown + 1] = shelf[shelf[id]]
    elseif verdict == 'l' and shelf and shelf.shown ~= #shelf then
      shown[#shown + 1] = concat(shelf, '', (shelf.shown or 0) + 1)
      shelf.shown = #shelf
    end
  end
  if fields > 0 then
    store_shelves(shelves, newcomers)
    call('HSET', pending, unpack(made))
  end
  return concat(verdicts), shown[1] and concat(shown) or ''
end

-- The items' numbers and the names of their two counters. The gates of one call often share them.
local named = {}
local function counters_of(items)
  if not named[items] then
    local numbers, names = {}, {}
    for i = 1, #items / 2 do
      numbers[i] = struct.unpack('>I2', items, 2 * i - 1)
      local digits = whole(numbers[i])
      names[2 * i - 1], names[2 * i] = 'available:' .. digits, 'pending:' .. digits
    end
    named[items] = {numbers, names}
  end
  return unpack(named[items])
end

local function main(tag, admit, packed, items)
  local numbers, names = counters_of(items)
  local found = {enter(nil, 'rules', 'head', 'lease', 'withheld', unpack(names))}
  local rules, head, lease, withheld = found[1], found[2], found[3], found[4]
  if tag_of(rules) ~= tag then return {'stale', rules} end
  local kept_back, opening, free = withheld and amounts(withheld, 9), {}, {}
  for i, item in ipairs(numbers) do
    opening[i] = free_of(found[3 + 2 * i], found[4 + 2 * i]) - (kept_back and kept_back[item] or 0)
    free[item] = opening[i]
  end

  local now = clock()
  -- What stands in the way of a claim that is otherwise good.
  local hindrance = now < tonumber(lease) and 'w' or admit ~= YES and 'u' or nil
  local verdicts, shown = judge(packed, free, shut(rules, now), screened(rules), hindrance)

  local fields, count = {}, 0
  for i, item in ipairs(numbers) do
    if free[item] ~= opening[i] then
      local claimed = (found[4 + 2 * i] or 0) + opening[i] - free[item]
      fields[count + 1], fields[count + 2], count = names[2 * i], whole(claimed), count + 2
    end
  end
  if count > 0 then call('HSET', meta, unpack(fields)) end
  return {'ok', verdicts, shown, version_of(head)}
end
