# frozen_string_literal: true

require_relative "../support/kernel_test_case"

# Bytecode differs between Rubies. Each of those in CURIUM_TEST_RUBIES, which may lack ffi, translates the blocks and
# runs them itself, and this one runs the code that they made.
class OtherRubiesTest < KernelTestCase
  RUBIES = [RUBY, *ENV.fetch("CURIUM_TEST_RUBIES", "").split(":")].uniq.freeze
  RANDOM_BLOCKS = ENV.fetch("CURIUM_RANDOM_BLOCKS", "0...12").split("...").last
  LIBRARY = File.expand_path("../../../ruby-ffi/lib", __dir__)
  SCRIPT = File.expand_path("../support/kernels/translate_cases.rb", __dir__)

  RUBIES.each do |ruby|
    on_cpu "#{ruby} translates blocks without the C library", signatures: false do
      command = [ruby, "--disable-gems", SCRIPT, RANDOM_BLOCKS]
      dumped, errors, status = Open3.capture3({ "RUBYLIB" => LIBRARY }, *command, binmode: true)

      assert_predicate status, :success?, errors
      Marshal.load(dumped).each do |one, code, captured| # rubocop:disable Security/MarshalLoad -- our own child
        operands = captured.map { _1.is_a?(Array) ? Int64.cast(_1) : _1 }
        assert_as_in_ruby(one) { |arrays| run_code(code, arrays + operands) }
      end
    end
  end

  private

  def internal(path) = path.split("::").reduce(Curium, :const_get)

  def run_code(fields, operands)
    code = internal("Kernels::Variant").then { internal("Kernels::Code").new(**fields) }
    kernel = internal("Kernels::Loader").load(code, marks_failures: false)
    internal("Call").open do |call|
      call.list(:curium_scalar_kernel_map, kernel.id, call.values(operands), operands.size, count: code.results.size)
    end
  end
end
