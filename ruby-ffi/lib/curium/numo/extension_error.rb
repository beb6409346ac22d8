# frozen_string_literal: true

module Curium
  # Explains the LoadError of a C extension that is built on Numo, in which Ruby names only a missing symbol.
  module ExtensionError
    MISSING_SYMBOL = /undefined symbol: (numo|nary|na)_/
    ADVICE = "This C extension needs the real Numo, which curium/numo replaces. Require only gems in pure Ruby (for " \
             "Rumale, the parts that you need, such as rumale/clustering); or require curium in place of " \
             "curium/numo, and convert with cast and to_numo."

    # Watching for the error covers every way of loading a file, and leaves Kernel#require as it is.
    def self.watch
      TracePoint.trace(:raise) do |point|
        error = point.raised_exception
        error.extend(self) if (error in LoadError) && !error.frozen? && MISSING_SYMBOL.match?(error.message)
      end
    end

    def to_s = "#{super}\n#{ADVICE}"
  end
  private_constant :ExtensionError
end
