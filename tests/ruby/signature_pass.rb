# frozen_string_literal: true

# Runs the Ruby tests with RBS's run-time checker around each of the gem's methods, and checks that the
# signatures are complete. Tests declared with `signatures: false` are left out.
#
#   bin/run tests/ruby/signature_pass.rb [TEST_FILE...]

require_relative "support/signature_checker"
require_relative "test_helper"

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

  test "every public method has a signature" do
    assert_empty(each_side { |side, declared| side.public_instance_methods(false) - declared })
  end

  test "every signature has a method" do
    assert_empty(each_side do |side, declared|
      declared.reject { side.method_defined?(_1) || side.private_method_defined?(_1) }
    end)
  end

  private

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
