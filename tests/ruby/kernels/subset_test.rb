# frozen_string_literal: true

require_relative "../support/kernel_test_case"

class KernelSubsetTest < KernelTestCase
  # CURIUM_RANDOM_BLOCKS=100...2000 tries others.
  SEEDS = ENV.fetch("CURIUM_RANDOM_BLOCKS", "0...30").split("...").then { Integer(_1.first)...Integer(_1.last) }

  BlockCase.idioms.each.with_index(2) do |one, line|
    kernel_test("the idiom of line #{line} gives what Ruby gives") { assert_kernel_as_in_ruby(one) }
  end

  kernel_test "random blocks give what Ruby gives" do
    SEEDS.each { assert_kernel_as_in_ruby(BlockCase.random(_1)) }
  end
end
