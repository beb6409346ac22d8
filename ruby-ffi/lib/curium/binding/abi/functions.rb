# frozen_string_literal: true

module Curium
  ABI.declare(curium_compute: %i[int32 pointer int32 pointer])
end
