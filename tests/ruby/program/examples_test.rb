# frozen_string_literal: true

require_relative "../test_helper"

class ProgramExamplesTest < CuriumTest
  EXAMPLES = File.expand_path("../../../examples", __dir__)

  on_gpu "tiled_transpose.rb is right where the tiles do not fit", signatures: false do
    output = example("tiled_transpose.rb", "70", "45")

    assert_match(%r{\Adirect: \d+ GB/s, 0 wrong\ntiled: \d+ GB/s, 0 wrong\n\z}, output)
  end

  on_cpu "with no GPU, it says that it needs one", signatures: false do
    output, status = Open3.capture2e({ "CUDA_VISIBLE_DEVICES" => "" }, RUBY, File.join(EXAMPLES, "tiled_transpose.rb"))

    assert_equal [1, 1], [status.exitstatus, output.lines.size]
    assert_match(/needs a GPU/, output)
  end

  private

  def example(name, *arguments) = output_of("ARGV.replace(#{arguments}); load #{File.join(EXAMPLES, name).dump}")
end
