# frozen_string_literal: true

require_relative "../test_helper"

class NumoExchangeTest < CuriumTest
  # As much of Numo as the conversions use. Like Numo's, its from_binary refuses an empty String.
  STAND_IN = <<~RUBY
    module Numo
      class NArray
        attr_reader :shape, :to_binary
        def self.from_binary(bytes, shape) = bytes.empty? ? raise : new(*shape, bytes:)
        def initialize(*shape, bytes: nil) = (@shape, @to_binary = shape, bytes)
        def empty? = shape.include?(0)
      end
      %i[Bit Int16 SFloat RObject].each { const_set(_1, Class.new(NArray)) }
      class RObject; def to_a = [1.5, 2]; end
    end
  RUBY

  on_each_device "cast takes Numo's arrays", signatures: false do
    assert_equal <<~TEXT, output_of(STAND_IN + <<~'RUBY')
      Curium::Int16 [1, 2] [[1, 2]]
      Curium::DFloat [1, 2] [[1.0, 2.0]]
      Curium::Bit [3] [1, 0, 1]
      Curium::SFloat [0, 2] []
      Curium::DFloat [2] [1.5, 2.0]
    TEXT
      pair = Numo::Int16.from_binary("\1\0\2\0", [1, 2])
      others = [Numo::Bit.from_binary("\xF5", [3]), Numo::SFloat.new(0, 2), Numo::RObject.new(2)]
      [NArray.cast(pair), DFloat.cast(pair), *others.map { NArray.cast(_1) }].each { puts "#{_1.class} #{_1.shape} #{_1.to_a}" }
    RUBY
  end

  on_each_device "joins take Numo's arrays, and what would go wrong with them is refused", signatures: false do
    expected = /\A\[\[1, 2\], \[1, 2\]\]\n.*cast each.*\n.*real Numo cannot be recorded/

    assert_match(expected, output_of(STAND_IN + <<~'RUBY'))
      pair = Numo::Int16.from_binary("\1\0\2\0", [2])
      p NArray.stack([pair, pair]).to_a
      begin NArray.cast([pair, pair]); rescue TypeError; puts $!.message; end
      begin Curium.compile { _1 * pair }.call(Int16[1, 2]); rescue RecordingError; puts $!.message; end
    RUBY
  end

  on_each_device "operators, store and indices take Numo's arrays", signatures: false do
    assert_equal <<~TEXT, output_of(STAND_IN + <<~'RUBY')
      Curium::Int16 [11, 22]
      Curium::SFloat [5.0, 40.0]
      Curium::DFloat [15.0, 40.0]
      Curium::Bit [0, 1]
      Curium::Int8 [1, 2]
      Curium::Int8 [0, 1, 2]
      Curium::DFloat [1.5, 2.0]
      Curium::Int8 [6, 7]
      Curium::Int8 [5, 7]
      Curium::Bit [1, 0]
      Curium::SFloat [10.0, 20.0, 0.5, 2.0]
      [true, false, 45.0, 45.0]
    TEXT
      pair = Numo::Int16.from_binary("\1\0\2\0", [2])
      floats = Numo::SFloat.from_binary([0.5, 2].pack("f*"), [2])
      objects = Numo::RObject.new(2)
      tens = Int8[10, 20]
      [tens + pair, tens * floats, tens * objects, Int8[0, 3] > pair, Int8.new(2).store(pair),
       Int8.zeros(3).tap { _1[1..] = pair }, DFloat.new(2).store(objects), Int8[5, 6, 7][pair],
       Int8[5, 6, 7][Numo::Bit.from_binary("\5", [3])], Bit[1, 0] & floats,
       tens.append(floats)].each { puts "#{_1.class} #{_1.to_a}" }
      p [Int8[1, 2] == pair, tens == pair, tens.dot(floats), tens.mulsum(floats)]
    RUBY
  end

  on_each_device "to_numo gives Numo's arrays, with the half types as SFloat", signatures: false do
    assert_equal <<~TEXT, output_of(STAND_IN + <<~'RUBY')
      Numo::Int16 [2, 1] 01000200
      Numo::Bit [3] 05
      Numo::SFloat [1] 0000803f
      Numo::SFloat [0, 2] none
    TEXT
      [Int16[[1, 2]].transpose, Bit[1, 0, 1], BFloat[1], HFloat.new(0, 2)].map(&:to_numo).each do
        puts "#{_1.class} #{_1.shape} #{_1.to_binary&.unpack1('H*') || 'none'}"
      end
    RUBY
  end
end
