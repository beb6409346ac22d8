# frozen_string_literal: true

require_relative "workloads"

# Ordinary expressions from several fields, as a user would write them. peers/expressions.py has the same.
module Expressions
  include Curium

  # Each input is a shape, a range and a type's name.
  Expression = Struct.new(:inputs, :body)

  ALL = {} # rubocop:disable Style/MutableConstant -- `define` fills it
  TYPES = { float32: SFloat, float64: DFloat, bfloat16: BFloat, float16: HFloat, uint8: UInt8, int32: Int32,
            int64: Int64 }.freeze

  class << self
    def array(shape, salt, low, high, type) = Workloads.uniform(shape, salt, low, high).cast_to(TYPES[type]).evaluate

    private

    def input(shape, range = 0..1, type = :float32) = [Array(shape), range.begin, range.end, type]
    def define(name, *inputs, &body) = ALL[name] = Expression.new(inputs, body)
    def along(array, axis, reduction) = array.public_send(reduction, axis:, keepdims: true)
    def softmax(scores) = Curium::NMath.exp(scores - along(scores, -1, :max)).then { _1 / along(_1, -1, :sum) }
    def with_neighbours(grid, axis) = grid + grid.roll(1, axis:) + grid.roll(-1, axis:)
  end
end

require_relative "expressions/networks"
require_relative "expressions/sciences"
