# frozen_string_literal: true

require_relative "../test_helper"

class PcaTest < CuriumTest
  PROGRAM = File.expand_path("../../../examples/pca.rb", __dir__)

  # Around (10, 20), two points lie 5 away along (3, 4), and two lie 2.5 away across it.
  POINTS = "x,y,label\n13,24,0\n7,16,100\n12,18.5,200\n8,21.5,300\n"

  on_each_device "it prints the variances and their shares", signatures: false do
    output, errors, status = pca(POINTS, "--columns", "2")

    assert_equal ["", true], [errors, status.success?]
    assert_includes output, "rows: 4\ncolumns: 2\nvariances: 16.666667 4.1666667\nshares: 80.00% 20.00%\n"
  end

  on_cpu "it says what is wrong with its input", signatures: false do
    { [POINTS, "4"] => /K must be from 1 to 3, not "4"/, [POINTS, "--columns=0"] => /from 1 to 3, not 0/,
      ["1,2\n"] => /two rows/, ["1\nx\n"] => /line 2/, ["1e200\n0\n"] => /too large/ }.each do |given, why|
      output, errors, status = pca(*given)

      assert_equal ["", 1], [output, status.exitstatus]
      assert_match why, errors
    end
  end

  private

  def pca(text, *arguments)
    Dir.mktmpdir do |folder|
      path = File.join(folder, "table.csv").tap { File.write(_1, text) }
      Open3.capture3({ "CURIUM_DEVICE" => Curium.device.to_s }, RUBY, PROGRAM, path, *arguments)
    end
  end
end
