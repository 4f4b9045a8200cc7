---@meta
-- Written by `brevet types`, which will overwrite any change.
-- The standard library that scripts have, in place of the language server's own.

---The globals of this pack.
---@type table<string, any>
_G = {}

---Fails with the message if the value is nil or false, and otherwise gives its arguments back.
---@generic T
---@param value T?
---@param message? any
---@param ... any
---@return T
---@return any ...
function assert(value, message, ...) end

---Fails the handler or script. At level 2 the error is put on the caller's line.
---@param message any
---@param level? integer
function error(message, level) end

---A value's metatable.
---@param value any
---@return table
function getmetatable(value) end

---Gives a table a metatable, or with nil takes it away.
---@param object table
---@param metatable? table
---@return table
function setmetatable(object, metatable) end

---Walks a list from 1 up to the first nil.
---@generic T: table, V
---@param list T
---@return fun(list: V[], index?: integer): integer, V
---@return T
---@return integer
function ipairs(list) end

---Walks a table: numbers, strings, false, true and then handles, each ascending.
---@generic T: table, K, V
---@param map T
---@return fun(map: table<K, V>, key?: K): K, V
---@return T
function pairs(map) end

---The key after this one, in the order of `pairs`, with its value.
---@generic K, V
---@param map table<K, V>
---@param key? K
---@return K?
---@return V?
function next(map, key) end

---Calls a function, and gives false and the error if it fails.
---@param body fun(...): ...
---@param ... any
---@return boolean
---@return any
---@return any ...
function pcall(body, ...) end

---Like `pcall`, but gives what the handler makes of the error.
---@param body fun(...): ...
---@param handler function
---@param ... any
---@return boolean
---@return any
---@return any ...
function xpcall(body, handler, ...) end

---Whether two values are the same, whatever `__eq` says.
---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

---The arguments from this place on, or with "#" how many there are.
---@param place integer|"#"
---@param ... any
---@return any ...
function select(place, ...) end

---The number that a value spells, if any.
---@param value any
---@param base? integer
---@return number?
function tonumber(value, base) end

---A value as text. It never shows an address.
---@param value any
---@return string
function tostring(value) end

---The name of a value's type. A handle is a table.
---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"thread"
function type(value) end

---The items of a list, as separate values.
---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function unpack(list, first, last) end

---@class coroutinelib
coroutine = {}

---A coroutine that has yet to start. It cannot outlast the handler.
---@param body function
---@return thread
function coroutine.create(body) end

---Runs a coroutine until it yields, ends or fails.
---@param thread thread
---@param ... any
---@return boolean
---@return any ...
function coroutine.resume(thread, ...) end

---What a coroutine is doing.
---@param thread thread
---@return "running"|"suspended"|"normal"|"dead"
function coroutine.status(thread) end

---A function that resumes a new coroutine each time it is called.
---@param body function
---@return fun(...): ...
function coroutine.wrap(body) end

---Pauses the running coroutine.
---@param ... any
---@return any ...
function coroutine.yield(...) end

---@class mathlib
---@field huge number Infinity.
---@field pi number
---@field abs fun(x: number): number # Its size, without the sign.
---@field ceil fun(x: number): integer # Rounded up.
---@field floor fun(x: number): integer # Rounded down.
---@field sqrt fun(x: number): number # Its square root.
---@field exp fun(x: number): number # e to this power.
---@field log10 fun(x: number): number # Its logarithm to base 10.
---@field deg fun(x: number): number # From radians to degrees.
---@field rad fun(x: number): number # From degrees to radians.
---@field sin fun(x: number): number # Of an angle in radians.
---@field cos fun(x: number): number # Of an angle in radians.
---@field tan fun(x: number): number # Of an angle in radians.
---@field asin fun(x: number): number # An angle in radians.
---@field acos fun(x: number): number # An angle in radians.
---@field atan fun(x: number): number # An angle in radians.
---@field sinh fun(x: number): number # Hyperbolic.
---@field cosh fun(x: number): number # Hyperbolic.
---@field tanh fun(x: number): number # Hyperbolic.
math = {}

---The angle of a direction, in radians.
---@param y number
---@param x number
---@return number
function math.atan2(y, x) end

---The remainder, with the sign of `x`.
---@param x number
---@param y number
---@return number
function math.fmod(x, y) end

---A logarithm, to base e if none is given.
---@param x number
---@param base? number
---@return number
function math.log(x, base) end

---The largest.
---@generic N: number
---@param x N
---@param ... N
---@return N
function math.max(x, ...) end

---The smallest.
---@generic N: number
---@param x N
---@param ... N
---@return N
function math.min(x, ...) end

---The whole part, and the fraction.
---@param x number
---@return integer
---@return number
function math.modf(x) end

---`x ^ y`.
---@param x number
---@param y number
---@return number
function math.pow(x, y) end

---From the running bonus's own dice: a fraction, a whole number from 1 to `m`, or one from `m` to `n`.
---@overload fun(): number
---@param m integer
---@param n? integer
---@return integer
function math.random(m, n) end

---@class stringlib
string = {}

---The codes of the bytes in a range.
---@param text string
---@param first? integer
---@param last? integer
---@return integer ...
function string.byte(text, first, last) end

---The string with these bytes.
---@param ... integer
---@return string
function string.char(...) end

---Where a pattern first matches, and its captures.
---@param text string
---@param pattern string
---@param start? integer
---@param plain? boolean
---@return integer?
---@return integer?
---@return any ...
function string.find(text, pattern, start, plain) end

---Fills in a template, as C's `printf` does.
---@param template string
---@param ... any
---@return string
function string.format(template, ...) end

---Walks the matches of a pattern.
---@param text string
---@param pattern string
---@return fun(): string, ...
function string.gmatch(text, pattern) end

---Replaces the matches of a pattern, and counts them.
---@param text string
---@param pattern string
---@param replacement string|number|table|function
---@param most? integer
---@return string
---@return integer
function string.gsub(text, pattern, replacement, most) end

---Its length in bytes.
---@param text string
---@return integer
function string.len(text) end

---With A to Z in lower case.
---@param text string
---@return string
function string.lower(text) end

---The captures of a pattern's first match.
---@param text string
---@param pattern string
---@param start? integer
---@return any ...
function string.match(text, pattern, start) end

---So many times over.
---@param text string
---@param count integer
---@return string
function string.rep(text, count) end

---With its bytes in the opposite order.
---@param text string
---@return string
function string.reverse(text) end

---The bytes in a range. A negative place counts from the end.
---@param text string
---@param first integer
---@param last? integer
---@return string
function string.sub(text, first, last) end

---With a to z in upper case.
---@param text string
---@return string
function string.upper(text) end

---@class tablelib
table = {}

---Joins a list of strings and numbers.
---@param list table
---@param separator? string
---@param first? integer
---@param last? integer
---@return string
function table.concat(list, separator, first, last) end

---Adds an item at a place in a list, or at its end.
---@overload fun(list: table, item: any)
---@param list table
---@param place integer
---@param item any
function table.insert(list, place, item) end

---Copies a range of items to another place, perhaps in another list.
---@param source table
---@param first integer
---@param last integer
---@param to integer
---@param target? table
---@return table
function table.move(source, first, last, to, target) end

---A list of the arguments, with their number as `n`.
---@param ... any
---@return table
function table.pack(...) end

---Takes an item out of a list, the last if no place is given.
---@param list table
---@param place? integer
---@return any
function table.remove(list, place) end

---Sorts a list in place.
---@generic T
---@param list T[]
---@param before? fun(a: T, b: T): boolean
function table.sort(list, before) end

---The items of a list, as separate values.
---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function table.unpack(list, first, last) end
