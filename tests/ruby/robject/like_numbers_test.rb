# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/every_method"

# An RObject of numbers gives what an array of numbers does.
class RObjectLikeNumbersTest < CuriumTest
  # These need numbers on a device.
  REFUSED = %i[allclose argwhere copy_from cross hton isclose pin pinned? store_binary swap_byte to_binary to_network
               to_string to_swapped].freeze

  # Their results name the type or the device, or follow the elements' own arithmetic; or they need one element.
  OTHERWISE = %i[coerce device divmod format format_to_a inspect marshal_dump reciprocal to_s to_c to_f to_i].freeze

  LAYOUTS = { "an array" => :itself.to_proc, "a view" => ->(a) { a.reverse.transpose.dup.transpose.reverse } }.freeze

  LAYOUTS.each do |layout, view_of|
    on_each_device "each method of #{layout} gives DFloat's values", signatures: layout == "an array" do
      calls_of_robject.except(*REFUSED, *OTHERWISE).each do |name, call|
        call >>= proc {} if name == :[]= # Ruby ignores its result
        objects = EveryMethod.pair(DFloat).map { view_of[RObject.cast(_1)] }

        assert_equal outcome(call, *EveryMethod.pair(DFloat)), outcome(call, *objects), name
      end
    end
  end

  on_each_device "the other methods say that they need numbers", signatures: false do
    calls_of_robject.fetch_values(*REFUSED).each do |call|
      objects = EveryMethod.pair(DFloat).map { RObject.cast(_1) }

      assert_error(TypeError, /needs (an array|a type) of numbers.*RObject/) { call.call(*objects) }
    end
  end

  on_each_device "reductions and scans take axes, keepdims and nan as DFloat's do", signatures: false do
    numbers = DFloat.new(2, 3, 4).seq(1).reverse(1) % 7
    numbers[1, 1, 2] = NAN
    names = %i[sum prod mean var stddev rms min max ptp minmax argmin argmax min_index max_index cumsum cumprod]
    options = [{}, { axis: 1 }, { axis: [0, 2] }, { axis: -1, keepdims: true }, { axis: 0..1 }, { keepdims: true }]
    names.product(options, [false, true]) do |name, given, nan|
      next if name.start_with?("cum") && given[:keepdims]

      call = ->(array) { array.public_send(name, **given, nan:) }

      assert_equal outcome(call, numbers), outcome(call, RObject.cast(numbers)), "#{name} #{given} #{nan}"
    end
  end

  on_each_device "products pair the elements as Int32's do", signatures: false do
    shapes = [[], [3], [2, 3], [3, 2], [2, 3, 3], [1, 3, 2]]
    shapes.product(shapes, %i[dot outer kron inner + eq]) do |left, right, name|
      arrays = [left, right].map { Int32.new(_1).seq(2) }
      call = ->(a, b) { a.public_send(name, b) }

      assert_equal outcome(call, *arrays), outcome(call, *arrays.map { RObject.cast(_1) }), "#{left} #{name} #{right}"
    end
  end

  on_each_device "the class makes and joins arrays as DFloat does" do
    parts = [[[1, 2]], DFloat[[3, 4]]]
    { eye: [2, 3], linspace: [0, 1, 5], logspace: [0, 2, 3], zeros: [2], ones: [1, 2], parse: ["1 2.5; 3 4"],
      minimum: [[1, NAN], 0.5], maximum: [[1, NAN], [[0], [2]]], concatenate: [parts], stack: [parts], vstack: [parts],
      hstack: [parts], dstack: [parts], column_stack: [parts], cast: [[[1], 2..3, [4, 5]]] }.each do |name, arguments|
      objects = RObject.public_send(name, *arguments)

      assert_instance_of RObject, objects
      assert_equal DFloat.public_send(name, *arguments).to_a, objects.to_a, name
    end
  end

  private

  def calls_of_robject
    calls = EveryMethod.to_enum(:each).select { |name, type, _| type == DFloat && RObject.method_defined?(name) }
    calls.to_h { |name, _, call| [name, call] }
  end

  # The result and the arrays afterwards, whatever their types.
  def outcome(call, *arrays)
    NArray.srand(1)
    values([call.call(*arrays), *arrays])
  rescue NArray::ShapeError, NArray::DimensionError, ArgumentError => e
    e.class
  end

  def values(result)
    case result
    when NArray then [result.shape, values(result.to_a)]
    when Array, Enumerator then result.map { values(_1) }
    when Numeric then EveryMethod.plain(result.real.to_f)
    else result
    end
  end
end
