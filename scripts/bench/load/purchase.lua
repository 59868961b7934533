-- A wrk script: each request is a purchase by a new buyer.
-- wrk shares the cores with what it measures, so a request is one concatenation of ready parts.
-- Arguments: the sales' prefix, their count, items in a sale, lines in a basket, the first buyer's
-- number (ten digits), and the units to buy before stopping (0 to run for wrk's whole duration).
-- Environment: BENCH_KEY is the service key, or BENCH_TOKENS a file of buyer tokens, one a line.
local heads, tails, variants, buyer, tokens = {}, {}, 0, 0, nil

local function basket(variant, items, lines)
  local parts = {}
  for line = 1, lines do
    local item = (variant + (line - 1) * math.floor(items / lines)) % items
    parts[line] = '{"sku":"sku-' .. item .. '","quantity":1}'
  end
  return '{"items":[' .. table.concat(parts, ',') .. ']'
end

-- Reading responses slows wrk, so only a run that stops at a count does it.
local function stop_after(wanted)
  function response(status)
    if status < 300 then wanted = wanted - 1 end
    if wanted == 0 then
      print('filled')
      os.exit(0)
    end
  end
end

function init(args)
  local prefix, sales, items, lines = args[1], tonumber(args[2]), tonumber(args[3]), tonumber(args[4])
  local token_file = os.getenv('BENCH_TOKENS')
  tokens = token_file and assert(io.open(token_file))
  buyer, variants = tonumber(args[5]), math.max(sales, items)
  for variant = 0, variants - 1 do
    local body = basket(variant, items, lines) .. (tokens and '}' or ',"buyer":"u-')
    local length = #body + (tokens and 0 or #(buyer .. '"}'))
    heads[variant] = 'POST /v1/sales/' .. prefix .. variant % sales .. '/reservations HTTP/1.1\r\n'
      .. 'Host: ' .. wrk.headers.Host .. '\r\nContent-Type: application/json\r\n'
      .. 'Content-Length: ' .. length .. '\r\nAuthorization: Bearer '
      .. (tokens and '' or os.getenv('BENCH_KEY') .. '\r\nIdempotency-Key: k-')
    tails[variant] = '\r\n\r\n' .. body
  end
  if tonumber(args[6]) > 0 then stop_after(tonumber(args[6])) end
end

function request()
  buyer = buyer + 1
  local variant, number = buyer % variants, tostring(buyer)
  if tokens then
    local token = assert(tokens:read(), 'the buyer tokens ran out')
    return heads[variant] .. token .. '\r\nIdempotency-Key: k-' .. number .. tails[variant]
  end
  return heads[variant] .. number .. tails[variant] .. number .. '"}'
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"answers":%d,"refused":%d,"broken":%d,"p99Millis":%f,"cpuSeconds":%f}',
    summary.requests, errors.status, errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(99) / 1000, os.clock()))
end
