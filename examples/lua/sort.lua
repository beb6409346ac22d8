-- Sorts the numbers on the command line, and finds their median, on the default device, from LuaJIT.
--
--   CURIUM_LIBRARY=build/release/libcurium.so luajit examples/lua/sort.lua 3 1 4 1 5
local ffi = require("ffi")

-- From curium.h.
ffi.cdef([[
  typedef uint64_t curium_array;
  typedef struct { int32_t garbage, nonblocking; char* message; uint64_t stream; int64_t origin, reserved[4]; } curium_call;
  enum { CURIUM_DFLOAT = 12 };

  void curium_string_free(char*);
  int32_t curium_release(uint64_t, curium_call*);
  int32_t curium_device_default(int32_t*, curium_call*);
  int32_t curium_array_from_bytes(int32_t, int32_t, const int64_t*, int32_t, const void*, int64_t, curium_array*, curium_call*);
  int32_t curium_array_read(curium_array, void*, int64_t, curium_call*);
  int32_t curium_sort(curium_array, const int64_t*, int32_t, curium_array*, curium_call*);
  int32_t curium_median(curium_array, const int64_t*, int32_t, int32_t, curium_array*, curium_call*);
]])
local curium = ffi.load(os.getenv("CURIUM_LIBRARY") or "libcurium.so.1")
local call = ffi.new("curium_call")

local function check(status)
  if status == 0 then return end
  local message = ffi.string(call.message)
  curium.curium_string_free(call.message)
  error(message, 0)
end

-- Room for a handle, which is released when the room is collected.
local function new_array()
  return ffi.gc(ffi.new("curium_array[1]"), function(array) curium.curium_release(array[0], nil) end)
end

local function upload(numbers)
  local device, array = ffi.new("int32_t[1]"), new_array()
  local shape, elements = ffi.new("int64_t[1]", #numbers), ffi.new("double[?]", #numbers, numbers)
  check(curium.curium_device_default(device, call))
  check(curium.curium_array_from_bytes(curium.CURIUM_DFLOAT, device[0], shape, 1, elements, 8 * #numbers, array, call))
  return array
end

local function text_of(array, count)
  local elements, numbers = ffi.new("double[?]", count), {}
  check(curium.curium_array_read(array[0], elements, 8 * count, call))
  for i = 1, count do numbers[i] = elements[i - 1] end
  return table.concat(numbers, " ")
end

local numbers = {}
for i, word in ipairs(arg) do numbers[i] = tonumber(word) or error(word .. " is not a number", 0) end

local array, sorted, median = upload(numbers), new_array(), new_array()
check(curium.curium_sort(array[0], nil, 0, sorted, call))
check(curium.curium_median(array[0], nil, 0, 0, median, call))
print("sorted: " .. text_of(sorted, #numbers))
print("median: " .. text_of(median, 1))
