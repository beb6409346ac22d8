# frozen_string_literal: true

require_relative "table"

module Curium
  module RawCalls
    # The tables are CUDA 13's. This refuses the calls that a library of CUDA 12 would misread.
    module Releases
      TABLED = 13_000

      class << self
        # @param symbol [String] a function's
        # @yieldreturn [Integer] the toolkit's release, such as 12020
        # @raise [DeviceError]
        def check(symbol)
          faults = table.cells("differs", symbol)&.to_h { _1.split(":") } or return
          return if (release = yield) >= TABLED

          fault = faults.values_at(*compared_around(release)).compact.first or return
          what = fault == "parameters" ? "its parameters differ" : "its #{fault} differs"
          raise DeviceError, "#{what} in CUDA #{release / 1000}.#{release % 1000 / 10}, which is installed; " \
                             "this call needs CUDA 13"
        end

        private

        def table = @table ||= Table.new("cuda12")

        # A release that was not compared may be like either of its neighbours.
        def compared_around(release)
          compared = table.cells("releases", "all")
          [compared.reverse.find { _1.to_i <= release }, compared.find { _1.to_i >= release }].compact
        end
      end
    end
  end
end
