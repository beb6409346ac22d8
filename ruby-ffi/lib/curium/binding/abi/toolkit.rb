# frozen_string_literal: true

module Curium
  ABI.declare(curium_toolkit_library: %i[string pointer], curium_cache_folder: %i[string pointer])
end
