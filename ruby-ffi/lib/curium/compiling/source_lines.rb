# frozen_string_literal: true

module Curium
  module Compiling
    # Numbers the lines of users' programs, as the origins of the library's calls.
    module SourceLines
      LOCATOR = Profiling::Origins.new
      NUMBERS = {}.compare_by_identity
      NAMES = [nil] # rubocop:disable Style/MutableConstant -- it grows with the lines that are met
      LOCK = Mutex.new

      class << self
        # @return [String, nil] the innermost line outside the gem, as "file:line"
        def here = LOCATOR.locate(2)

        # @return [String, nil] the method of the gem's that the user's line has called, unless that is in this file
        def method_outside(file)
          frame = caller_locations.take_while { LOCATOR.name_of(_1.path, 0).nil? }.last
          frame.base_label unless frame.nil? || [file, __FILE__, "#{__dir__}/left_operand.rb"].include?(frame.path)
        end

        # @return [String, nil]
        def at(path, line) = LOCATOR.name_of(path, line)

        # @param name [String, nil] from {here} or {at}
        # @return [Integer] 0 for no line
        def number_of(name) = name ? NUMBERS[name] || LOCK.synchronize { NUMBERS[name] ||= add(name) } : 0

        # @return [String, nil]
        def [](number) = NAMES[number]

        private

        def add(name) = ((NAMES << name).size - 1).tap { ABI::Quick.curium_origin_name(_1, name, nil) }
      end
    end
  end
end
