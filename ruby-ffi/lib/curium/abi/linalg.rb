# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_dot: %i[uint64 uint64 pointer]
  )
end
