# frozen_string_literal: true

require "zlib"
require_relative "../test_helper"

class ProgramExamplesTest < CuriumTest
  EXAMPLES = File.expand_path("../../../examples", __dir__)

  on_gpu "mandelbrot.rb finds the set's area, and writes a picture that is black inside it", signatures: false do
    Dir.mktmpdir do |folder|
      output = example("mandelbrot.rb", "#{folder}/set.png", "200")
      width, height, length = (file = File.binread("#{folder}/set.png")).unpack("@16N2@33N")
      pixels = UInt8.from_binary(Zlib.inflate(file[41, length]), [150, 601])[true, 1..].reshape(150, 200, 3)

      assert_in_delta 1.5066, Float(output[/about (.*)/, 1]), 0.02
      assert_equal [200, 150, [0, 0, 0]], [width, height, pixels[75, 130, true].to_a]
      assert_operator pixels[0, 0, true].max, :>, 0
    end
  end

  on_gpu "tiled_transpose.rb is right where the tiles do not fit", signatures: false do
    output = example("tiled_transpose.rb", "70", "45")

    assert_match(%r{\Adirect: \d+ GB/s, 0 wrong\ntiled: \d+ GB/s, 0 wrong\n\z}, output)
  end

  on_cpu "with no GPU, each says that it needs one", signatures: false do
    %w[mandelbrot.rb tiled_transpose.rb].each do |name|
      output, status = Open3.capture2e({ "CUDA_VISIBLE_DEVICES" => "" }, RUBY, File.join(EXAMPLES, name))

      assert_equal [1, 1], [status.exitstatus, output.lines.size]
      assert_match(/needs a GPU/, output)
    end
  end

  private

  def example(name, *arguments) = output_of("ARGV.replace(#{arguments}); load #{File.join(EXAMPLES, name).dump}")
end
