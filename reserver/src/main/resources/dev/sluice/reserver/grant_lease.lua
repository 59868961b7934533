-- Promises, for a short time, to admit nobody, or nobody who is not on the present allow list.
-- `all_gone` says that no other lane has stock either. The caller also gets the next piece of the
-- list of buyers, from its place or, if that was in another epoch, from the start.
-- Out: {'ok', the refusal's letter or '', milliseconds, rules, epoch, piece, buyers in all}.
local all_gone, known_epoch, known_buyers = ARGV[1] == YES, ARGV[2], tonumber(ARGV[3])

local PIECE_BYTES = 8 * 16384

local function empty(rules)
  for item = 0, items_of(rules) - 1 do
    if free_units(item) > 0 then return false end
  end
  return true
end

local function main()
  local rules, epoch, lease = enter(nil, 'rules', 'epoch', 'lease')
  local now = clock()
  local reason = shut(rules, now) or all_gone and empty(rules) and 's'
  local length = LEASE_MS
  local starts, ends = struct.unpack('>I8I8', rules, 9)
  local turn = now < starts and starts or ends
  -- The clock was rounded down, so the caller is told one millisecond less than is promised.
  if now < turn then length = math.min(length, turn - now) end
  if reason then
    call('HSET', meta, 'lease', whole(math.max(lease, now + length)))
  elseif screened(rules) then
    reason = 'x'
    call('HSET', meta, 'screen', whole(now + length))
  end
  local from = #SENTINEL + (epoch == known_epoch and 8 * known_buyers or 0)
  local piece = reason and call('GETRANGE', buyers, from, from + PIECE_BYTES - 1) or ''
  local all = math.floor(call('STRLEN', buyers) / 8)
  return {'ok', reason or '', length - 1, rules, epoch, piece, all}
end
