# frozen_string_literal: true

module Curium
  ABI.declare(curium_toolkit_library: %i[string pointer])
end
