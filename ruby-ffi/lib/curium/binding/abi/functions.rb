# frozen_string_literal: true

module Curium
  ABI.declare(curium_function_describe: %i[int32 pointer pointer], curium_compute: %i[int32 pointer int32 pointer])
end
