-- Finds records by id, and buyers' live records.
-- Out: {'ok', version, time, records, the rules or '' if the caller's are current}.
-- An audit passes `strict`, which leaves out a queued record that is not pending.

local function main(tag, ids, wanted_buyers, strict)
  local rules, head = enter(nil, 'rules', 'head')
  local found, hashes, opened = {}, {}, {}
  for i = 1, #ids / 16 do hashes[i] = sub(ids, 16 * i - 15, 16 * i - 8) end
  local stored = #hashes > 0 and call('HMGET', records, unpack(hashes))
  for i = 1, #hashes do
    local id, shelf, record = sub(ids, 16 * i - 15, 16 * i), stored[i], nil
    if shelf and sub(shelf, 3, 18) == id then
      record = sub(shelf, 1, byte(shelf, 1) * 256 + byte(shelf, 2))
    elseif shelf then
      shelf = opened[hashes[i]] or open_shelf(shelf)
      opened[hashes[i]] = shelf
      record = shelf[id] and shelf[shelf[id]] or call('HGET', records, id)
    end
    if record and not (strict == YES and byte(record, 19) == QUEUED
        and call('HEXISTS', pending, id) == 0) then
      found[#found + 1] = record
    end
  end
  for at = 1, #wanted_buyers, 8 do
    found[#found + 1] = call('HGET', records, sub(wanted_buyers, at, at + 7)) or ''
  end
  return {'ok', version_of(head), clock(), concat(found), tag_of(rules) ~= tag and rules or ''}
end
