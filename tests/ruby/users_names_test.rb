# frozen_string_literal: true

require_relative "test_helper"

# Curium's internals keep out of the way of the names in a user's program.
class UsersNamesTest < CuriumTest
  test "an include gives every public constant and no other" do
    includer = Module.new { include Curium }
    names = %i[DFloat Linalg Profile Call Operation Transfer]

    assert_equal Curium.constants.sort, includer.constants.sort
    assert_equal(%i[DFloat Linalg Profile], names.select { includer.const_defined?(_1) })
  end

  test "a user's classes may have the names of private ones", signatures: false do
    output, status = Open3.capture2e({ "CURIUM_DEVICE" => "cpu" }, RUBY, "-w", "-rcurium", "-e", <<~RUBY)
      include Curium
      class Operation; def apply(value) = value; end
      class Scope; end
      Transfer = :mine
      class Report; include Curium; def transfer = Transfer; end
      print [(DFloat[1, 2] + 1i).to_a, Report.new.transfer]
    RUBY

    assert_equal ["[[(1.0+1.0i), (2.0+1.0i)], :mine]", true], [output, status.success?]
  end

  test "no class shows the constants of its private modules" do
    owners = [*TYPES, RObject, Sparse, Distributed::ShardedArray, Curium::Random::Generator, ElementwiseKernel]

    assert_empty(owners.flat_map { _1.constants - _1.constants(false) - _1.superclass.constants })
    assert_equal NN.constants(false).sort, NN.constants.sort
  end

  test "threads may include it at once", signatures: false do
    program = "Array.new(8) { Thread.new { Class.new { include Curium }::Linalg } }.map(&:value).uniq.then { print _1 }"

    assert_equal "[Curium::Linalg]", output_of(program)
  end

  test "no private method of an array has a name of one word, but for Ruby's own" do
    helpers = TYPES.flat_map { _1.private_instance_methods + _1.private_methods }.uniq
    rubys = Class.new.then { _1.private_instance_methods + _1.private_methods } + Numeric.instance_methods

    assert_empty (helpers - rubys).grep_v(/_/)
  end

  on_cpu "a subclass is promoted as its type is" do
    vector = Class.new(DFloat).new(2).seq

    assert_array DFloat, [[1, 2], [0, 1]], NArray.vstack([Int32[1, 2], vector])
    assert_equal 1, vector.inner(vector)
  end

  on_cpu "a subclass may define what NumPy, Rails and Enumerable do", signatures: false do
    vector = Class.new(DFloat) do
      include Enumerable
      attr_accessor :id, :weights

      def item = extract
      def variance = var
    end
    array = vector.new(3).seq.tap { _1.id = 7 }

    assert_equal [1.0, 1.0, 2.0], [array.mean, array.variance, vector.new(1).fill(2).to_f]
  end
end
