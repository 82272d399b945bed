--- Prices the contents of a shopping cart.

local json = require("cjson.safe")
local ok, log = pcall(require, "log")
require "strict"
local setmetatable = setmetatable

local MAX_ITEMS <const> = 100
local M = {}

--[[ A cart holds the items
of one owner. ]]
local Cart = {}
Cart.__index = Cart

local function count(cart)
  local n = 0
  for _ in pairs(cart.items) do n = n + 1 end
  return n
end

--- Makes an empty cart.
-- @param owner a name
function M.new(owner)
  return setmetatable({ owner = owner, items = {} }, Cart)
end

function Cart:add(item)
  if count(self) >= MAX_ITEMS then
    log.warn([==[full: end ]] function]==])
  elseif item then
    repeat item = item.next until not item
  end
end

function Cart:addTwice(item) self:add(item); self:add(item) end

M.encode = function(cart, ...)
  return json.encode(cart)
end

M.handlers = {
  limit = 3,
  open = function(cart) return "end" end,
  ["on-close"] = function() end,
}

do
  local cache = {}
  function M.cached(key) return cache[key] end
end

if jit then
  M.fast = true
end

describe("a cart", function()
  local cart = M.new("a")
  it("starts empty", function()
    assert.equal(0, count(cart))
  end)
end)

return M
