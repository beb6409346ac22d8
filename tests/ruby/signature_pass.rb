# frozen_string_literal: true

# Runs the Ruby tests with RBS's run-time checker around each of the gem's methods, and checks that the
# signatures are complete. Tests declared with `signatures: false` are left out.
#
#   bin/run tests/ruby/signature_pass.rb [TEST_FILE...]

require_relative "support/signature_checker"
require_relative "test_helper"

# The tests run the command in other processes, but its signatures must be complete too.
%w[command command/info command/profiled_script].each { require "curium/#{_1}" }

files = ARGV.grep(/\.rb\z/).each { ARGV.delete(_1) }
files = Dir.glob("**/*_test.rb", base: __dir__).map { File.join(__dir__, _1) } if files.empty?
files.each { require File.expand_path(_1) }

class SignaturesTest < CuriumTest
  MISMATCH = RBS::Test::Tester::TypeError

  test "the checker refuses an argument that works but is not declared" do
    assert_error(MISMATCH, /Extremes#minimum.*bool/) { DFloat.minimum(1, 2, nan: "yes") }
    assert_error(MISMATCH, /find.*device_name/) { Curium.with_device(Pathname("cpu")) { nil } }
  end

  test "the checker refuses a result that is not declared" do
    array = DFloat[1]
    array.instance_variable_set(:@inplace, 1)

    assert_error(MISMATCH, /Writing#inplace\?.*ReturnTypeError/) { array.inplace? }
  end

  test "the checker covers a module's own private methods" do
    assert_error(MISMATCH, /\.packed.*Symbol/) { FFT.__send__(:packed, "fft", [1]) }
  end

  test "every method has a signature, whatever its visibility" do
    assert_empty(each_side do |side, declared|
      (side.instance_methods(false) + side.private_instance_methods(false) - declared).reject { generated?(side, _1) }
    end)
  end

  test "every signature has a method" do
    assert_empty(each_side do |side, declared|
      declared.reject { side.method_defined?(_1) || side.private_method_defined?(_1) }
    end)
  end

  private

  # Struct gives each of its classes some class methods, and cuBLAS's table gives RbCUDA its routines. Positional's
  # methods only forward to those of the same name, which have the signatures.
  def generated?(side, name)
    return side.instance_method(name).source_location.nil? if side < Struct.singleton_class
    return true if side.name == "Curium::NN::Positional"

    side.name == "RbCUDA::LegacyBLAS" && side::ROUTINES.match?("#{name}_v2")
  end

  # Yields each module of the gem, and its singleton class, with the methods that are declared for it.
  # @return [Array<String>] the names that the block gave
  def each_side
    SignatureChecker.modules.flat_map do |owner|
      { instance: owner, singleton: owner.singleton_class }.flat_map do |kind, side|
        names = yield side, SignatureChecker.declared_methods(owner, kind)
        names.grep_v(/RBS_TEST/).map { "#{owner}#{kind == :instance ? '#' : '.'}#{_1}" }
      end
    end
  end
end
