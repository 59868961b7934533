local function holds_only(shelf, id)
  if type(shelf) ~= 'string' then return false end
  local high, low = byte(shelf, 1, 2)
  return sub(shelf, 3, 18) == id and high * 256 + low == #shelf
end

-- Puts each record in the place of the one with its id, and keeps the pending totals in step.
-- A live record lies on its buyer's shelf, a dead one under its own id.
local function merge(packed)
  local list, hashes, stored = shelves_of(packed)
  local shelves, newcomers, dead, decided, units = {}, {}, {}, {}, {}
  local settled = 0
  for i = 1, #list do
    local record, buyer = list[i], hashes[i]
    local id, status = sub(record, 3, 18), byte(record, 19)
    local kept = status <= LAST_LIVE and record or ''
    local shelf, old = shelves[buyer] or stored[i], nil
    if not shelf then
      newcomers[#newcomers + 1] = buyer
      shelf = kept
    elseif holds_only(shelf, id) then
      old, shelf = shelf, kept
    else
      if type(shelf) == 'string' then shelf = open_shelf(shelf) end
      local place = shelf[id] or #shelf + 1
      old, shelf[place], shelf[id], shelf.changed = shelf[place], kept, place, true
    end
    shelves[buyer] = shelf
    if old and byte(old, 19) == QUEUED then
      tally(old, units, -1)
      if status ~= QUEUED then
        settled = settled + 1
        decided[settled] = id
      end
    end
    if status == QUEUED then
      tally(record, units, 1)
    elseif status > LAST_LIVE then
      dead[#dead + 1] = id
      dead[#dead + 1] = record
    end
  end
  if list[1] then store_shelves(shelves, newcomers) end
  if #dead > 0 then call('HSET', records, unpack(dead)) end
  if settled > 0 then call('HDEL', pending, unpack(decided)) end
  for item, amount in pairs(units) do
    if amount ~= 0 then call('HINCRBY', meta, 'pending:' .. whole(item), whole(amount)) end
  end
end
