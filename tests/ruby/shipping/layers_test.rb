# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"
require_relative "../../../tools/layers"

class LayersTest < CuriumTest
  {
    ["src/graph/a.cpp", '#include "ops/sort/scans.hpp"'] => /a.cpp:1: ops.* higher layer than graph/,
    ["src/device/a.hpp", '#include "curium/linalg.hpp"'] => /higher layer than device/,
    ["include/curium/dims.hpp", '#include "curium/array.hpp"'] => /higher layer than support/,
    ["src/backend/cpu/kernels/a.cpp", '#include "backend/cuda/runtime/driver.hpp"'] => /another back end/,
    ["src/ops/fft/a.cpp", "if (a.device().is_cpu()) return;"] => /capabilities/,
    ["src/misc/a.cpp", ""] => /no layer/
  }.each do |(file, text), fault|
    test("the linter refuses #{file}") { assert_match fault, faults_of(file, text).join }
  end

  test "the linter takes an include from below" do
    assert_empty faults_of("src/backend/cpu/a.cpp", %(#include "ir/kernel.hpp"\n#include "backend/cpu/b.hpp"))
  end

  private

  def faults_of(file, text)
    Dir.mktmpdir do |core|
      FileUtils.mkdir_p(File.dirname("#{core}/#{file}"))
      File.write("#{core}/#{file}", text)
      Layers.faults(core)
    end
  end
end
