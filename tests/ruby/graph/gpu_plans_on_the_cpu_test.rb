# frozen_string_literal: true

require_relative "../test_helper"

# A GPU's nested and sibling reductions and its scattered sums need only its planner, which the CPU can be given.
class GpuPlansOnTheCpuTest < CuriumTest
  %w[nested_reductions sibling_reductions ../methods/scattering].each do |name|
    test "the tests of #{File.basename(name)} pass", signatures: false do
      report = output_of(<<~RUBY, "CURIUM_DEVICE" => "cpu", "CURIUM_PLAN_AS_GPU" => "1")
        require #{File.expand_path('../test_helper', __dir__).dump}
        class << CuriumTest
          alias on_each_device on_cpu
          alias on_gpu on_cpu
        end
        require #{File.expand_path("#{name}_test", __dir__).dump}
      RUBY

      assert_match(/^[1-9]\d* runs, \d+ assertions, 0 failures, 0 errors, 0 skips/, report)
    end
  end
end
