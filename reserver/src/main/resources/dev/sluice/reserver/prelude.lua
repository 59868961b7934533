-- What every gate script shares. A script is this file followed by its own, which defines main().
-- Every script may run twice. Each answers with a list whose first word names the result.

local meta, records, pending, buyers, allow, staged
local call, byte, sub, concat, type = redis.call, string.byte, string.sub, table.concat, type

local QUEUED, LAST_LIVE = 0, 2
local LEASE_MS = 250
local SENTINEL, YES = '-', '1'

-- Thrown to end a script early with the answer {'closed'}.
local CLOSED = 'gate closed'

-- A call reads these once, however many gates it works on.
local instant, process

local function clock()
  if not instant then
    local time = call('TIME')
    instant = time[1] * 1000 + math.floor(time[2] / 1000)
  end
  return instant
end

-- Lua's own formatting is slower, and keeps too few digits for milliseconds.
local function whole(number)
  return string.format('%d', number)
end

-- The id of this Redis process, or '' where scripts may not ask.
local function run_id()
  if not process then
    local info = redis.pcall('INFO', 'server')
    local label = type(info) == 'string' and string.find(info, '\nrun_id:', 1, true)
    process = label and sub(info, label + 8, label + 47) or ''
  end
  return process
end

local function whole_and_at_home(built_on)
  if call('EXISTS', records, pending, buyers, allow, staged) ~= 5 then return false end
  local id = run_id()
  return id == '' or id == built_on
end

-- Ends the script unless the gate is sound and open or, given an epoch, being built in that epoch.
-- Returns the named fields of meta.
local function enter(epoch, ...)
  local found = call('HMGET', meta, 'state', 'run_id', 'epoch', ...)
  local expected = epoch and found[1] == 'building' and found[3] == epoch
    or not epoch and found[1] == 'open'
  if not (expected and whole_and_at_home(found[2])) then error(CLOSED, 0) end
  return unpack(found, 4)
end

local function version_of(head)
  return (struct.unpack('>I8', head))
end

-- Rules are an 8-byte tag, the start, the end, two flags, the list's id, the limit and the items.
local function tag_of(rules) return sub(rules, 1, 8) end
local function starts_at(rules) return (struct.unpack('>I8', rules, 9)) end
local function screened(rules) return byte(rules, 26) == 1 end
local function list_of(rules) return sub(rules, 27, 34) end
local function items_of(rules) return (struct.unpack('>I2', rules, 37)) end

-- Why nobody may buy now, as a verdict's letter, or nil.
local function shut(rules, now)
  local starts, ends, paused = struct.unpack('>I8I8B', rules, 9)
  if now < starts then return 'n' end
  if paused == 1 then return 'p' end
  if ends > 0 and now >= ends then return 'e' end
end

-- The ledger's available units, and the units in pending claims.
local function counters(item)
  local found = call('HMGET', meta, 'available:' .. item, 'pending:' .. item)
  return found[1] + 0, (found[2] or 0) + 0
end

local function free_of(available, claimed)
  return available - math.max(claimed or 0, 0)
end

local function free_units(item)
  return free_of(counters(item))
end

-- Reads (u16 item, u32 units) pairs into a table.
local function amounts(packed, from)
  local units = {}
  for at = from or 1, #packed, 6 do
    local item, amount = struct.unpack('>I2I4', packed, at)
    units[item] = amount
  end
  return units
end

-- A record is: u16 size, 8-byte buyer, 8-byte key, u8 status, u8 lines, u16 limit, then for each
-- line u16 item, u16 quantity, u16 limit, and then fields that no script reads.
local function split(packed)
  local list, count, at, last = {}, 0, 1, #packed
  while at <= last do
    local high, low = byte(packed, at, at + 1)
    local size = high * 256 + low
    if size < 28 then error('a record is malformed') end
    count = count + 1
    list[count] = size == last and packed or sub(packed, at, at + size - 1)
    at = at + size
  end
  return list, count
end

-- Adds a record's units to a table by item, and returns their sum.
local function tally(record, units, sign)
  local sum, lines, _, _, a, b, c, d = 0, byte(record, 20, 26)
  for line = 1, lines do
    if line > 1 then a, b, c, d = byte(record, 17 + 6 * line, 20 + 6 * line) end
    local item, quantity = a * 256 + b, c * 256 + d
    units[item] = (units[item] or 0) + sign * quantity
    sum = sum + quantity
  end
  return sum
end

-- A shelf is a buyer's live records, back to back. Opened, it is a list that also maps each id
-- to its place.
local function open_shelf(packed)
  local shelf, count = split(packed)
  for i = 1, count do shelf[sub(shelf[i], 3, 18)] = i end
  return shelf
end

-- The records, each one's buyer, and that buyer's shelf, or false for a stranger.
local function shelves_of(packed)
  local list, count = split(packed)
  local hashes = {}
  for i = 1, count do hashes[i] = sub(list[i], 3, 10) end
  return list, hashes, count > 0 and call('HMGET', records, unpack(hashes))
end

-- Stores shelves by buyer, but for opened ones that are not `changed`, and lists the newcomers.
local function store_shelves(shelves, newcomers)
  local fields, count = {}, 0
  for buyer, shelf in pairs(shelves) do
    if type(shelf) == 'table' then shelf = shelf.changed and concat(shelf) end
    if shelf then fields[count + 1], fields[count + 2], count = buyer, shelf, count + 2 end
  end
  call('HSET', records, unpack(fields))
  if newcomers[1] then call('APPEND', buyers, concat(newcomers)) end
end

-- Runs a script. One that fails may have written half of its changes, so it breaks the gate.
local function guarded(main, ...)
  local ok, answer = pcall(main, ...)
  if ok then return answer end
  local cause = type(answer) == 'table' and answer.err or answer
  if cause ~= CLOSED then redis.pcall('HSET', meta, 'state', 'broken', 'cause', cause) end
  return {'closed'}
end

-- Runs a script on each gate in KEYS, with an equal share of ARGV, and lists the answers.
local function on_each_gate(main)
  local answers, gates = {}, #KEYS / 6
  local share = #ARGV / gates
  for i = 1, gates do
    meta, records, pending, buyers, allow, staged = unpack(KEYS, 6 * i - 5, 6 * i)
    answers[i] = guarded(main, unpack(ARGV, share * (i - 1) + 1, share * i))
  end
  return answers
end
