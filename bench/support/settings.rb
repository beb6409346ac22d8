# frozen_string_literal: true

# What the command line asks of a section.
Settings = Struct.new(:small, :without, :cases, keyword_init: true) do
  class << self
    attr_accessor :current

    def small? = current.small

    # @return [Integer] a number of elements or of iterations, which --small divides by +divisor+
    def scaled(count, divisor) = small? ? count / divisor : count

    # @param cases [Hash{String => Object}]
    # @return [Hash{String => Object}] those that were named, or all if none was
    def chosen(cases)
      unknown = current.cases - cases.keys
      abort "there is no case #{unknown.first.inspect}; there are #{cases.keys.join(', ')}" if unknown.any?
      current.cases.empty? ? cases : cases.slice(*current.cases)
    end

    # @return [Array<String>] those that were not left out
    def peers(libraries) = libraries - current.without
  end
end
