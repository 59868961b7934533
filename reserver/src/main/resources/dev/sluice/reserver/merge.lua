-- Puts each record in the place of the one with its id, and keeps the pending totals in step.
-- A live record lies on its buyer's shelf, a dead one under its own id.
local function merge(packed)
  local list, count = split(packed)
  local hashes, stored = shelves_of(list, count)
  local shelves, order, newcomers, dead, decided, units = {}, {}, {}, {}, {}, {}
  local touched, settled = 0, 0
  for i = 1, count do
    local record, buyer = list[i], hashes[i]
    local id, status = sub(record, 3, 18), byte(record, 19)
    local kept = status <= LAST_LIVE and record or ''
    local shelf, old = shelves[buyer], nil
    if not shelf then
      shelf = stored[i]
      touched = touched + 1
      order[touched] = buyer
    end
    if not shelf then
      newcomers[#newcomers + 1] = buyer
      shelf = kept
    elseif type(shelf) == 'string' and sub(shelf, 3, 18) == id
        and byte(shelf, 1) * 256 + byte(shelf, 2) == #shelf then
      old, shelf = shelf, kept
    else
      if type(shelf) == 'string' then shelf = open_shelf(shelf) end
      local place = shelf[id] or #shelf + 1
      old, shelf[place], shelf[id] = shelf[place], kept, place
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
  store_shelves(order, shelves, newcomers)
  if #dead > 0 then call('HSET', records, unpack(dead)) end
  if settled > 0 then call('HDEL', pending, unpack(decided)) end
  add_pending(units)
end
