-- Stores one chunk of an allow list beside the one in use: buckets of buyers' hashes, each named
-- by its first two bytes. Several callers may stage the same list at once.
-- Out: {'ok'}, or {'busy'} if another list has taken its place.
local epoch, list, chunk, following = unpack(ARGV, 1, 4)

local function main()
  enter(epoch ~= '' and epoch or nil)
  if call('HGET', allow, 'list') == list then return {'ok'} end
  local found = call('HMGET', staged, 'list', 'chunk')
  if found[1] ~= list then
    if chunk ~= '0' then return {'busy'} end
    call('UNLINK', staged)
  elseif found[2] ~= chunk then
    return {(found[2] == 'done' or tonumber(found[2]) > tonumber(chunk)) and 'ok' or 'busy'}
  end
  call('HSET', staged, 'list', list, 'chunk', following, unpack(ARGV, 5))
  return {'ok'}
end
