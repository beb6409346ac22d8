# frozen_string_literal: true

require "zlib"
require_relative "../test_helper"
require_relative "../../../examples/support/components"

class KernelExamplesTest < CuriumTest
  EXAMPLES = File.expand_path("../../../examples", __dir__)

  on_each_device "mandelbrot.rb finds the set's area, and draws it black", signatures: false do
    Dir.mktmpdir do |folder|
      output = example("mandelbrot.rb", "#{folder}/set.png", "200")
      width, height, length = (file = File.binread("#{folder}/set.png")).unpack("@16N2@33N")
      pixels = UInt8.from_binary(Zlib.inflate(file[41, length]), [150, 601])[true, 1..].reshape(150, 200, 3)

      assert_in_delta 1.5066, Float(output[/about (.*)/, 1]), 0.02
      assert_equal [200, 150, [0, 0, 0]], [width, height, pixels[75, 130, true].to_a]
      assert_operator pixels[0, 0, true].max, :>, 0
    end
  end

  on_each_device "labelling numbers the components as a flood fill does", signatures: false do
    random = Random.new(1)
    [[1, 1, 1], [1, 90, 0.7], [90, 1, 0.7], [60, 75, 0.3], [130, 140, 0.6], [40, 40, 1]].each do |height, width, share|
      rows = Array.new(height) { Array.new(width) { random.rand < share ? 1 : 0 } }

      assert_equal flooded(rows), Components.label(Bit.cast(rows)).to_a
    end
    assert_match(/\A1 clusters; the largest has 81 of 81 sites\n1 of them/, example("labelling.rb", "9", "1"))
  end

  on_each_device "option_pricer.rb agrees with Black and Scholes", signatures: false do
    european, error, asian, _, barrier, _, exact = example("option_pricer.rb", "20000").scan(/\d+\.\d+/).map(&:to_f)

    assert_in_delta exact, european, 4 * error
    assert_close [10.4506, 5.78, 3.53], [exact, asian, barrier], 0.05
  end

  private

  def example(name, *arguments) = output_of("ARGV.replace(#{arguments}); load #{File.join(EXAMPLES, name).dump}")

  def flooded(rows)
    unseen = [*rows.each_index].product([*rows[0].each_index]).select { rows.dig(*_1) == 1 }.to_h { [_1, true] }
    labels = rows.map { [0] * _1.size }
    (1..).each do |label|
      break labels if unseen.empty?

      left = [unseen.shift.first]
      while (i, j = left.pop)
        labels[i][j] = label
        left.concat([[i - 1, j], [i + 1, j], [i, j - 1], [i, j + 1]].select { unseen.delete(_1) })
      end
    end
  end
end
