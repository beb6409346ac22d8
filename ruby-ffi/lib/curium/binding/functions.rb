# frozen_string_literal: true

module Curium
  # The library's tables of functions that give one array.
  module Functions
    FIRST_OF_NN = 1000

    # @return [Hash{Symbol => Array(Integer, String)}] the number and the parameters of each, by name
    def self.load_from(first)
      texts = Array.new(2) { FFI::MemoryPointer.new(:pointer) }
      (first..).lazy.take_while { ABI::Quick.curium_function_describe(_1, *texts, nil).zero? }.to_h do |number|
        name, parameters = texts.map { _1.read_pointer.read_string }
        [name.to_sym, [number, parameters]]
      end
    end

    ALL = load_from(0).merge(load_from(FIRST_OF_NN)).freeze

    # @return [Array<Symbol>] those with these parameters
    def self.taking(parameters) = ALL.select { |_, (_, own)| own == parameters }.keys

    # An Array is a list, and +nil+ leaves an argument out.
    # @return [NArray]
    def self.compute(name, *arguments)
      Call.open do |call|
        words = call.words(arguments)
        call.array(:curium_compute, ALL.fetch(name)[0], call.memory_with(words), words.size / Values::WORDS)
      end
    end
  end
  private_constant :Functions
end
