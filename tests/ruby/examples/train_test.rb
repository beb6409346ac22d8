# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/example_command"
require_relative "../../../examples/support/train/image_table"
require_relative "../../../examples/support/train/loss_plot"

class TrainTest < CuriumTest
  include ExampleCommand

  LABELS = [-1, 4, 7].freeze

  on_each_device "train.rb learns, resumes to the same bits, plots the loss and predicts", signatures: false do
    with_table(csv(rows(90))) do |folder|
      File.write("#{folder}/new.csv", csv(rows(120).last(30).map { _1[...-1] }))
      whole, _, resumed = [%w[-e 4], %w[-e 2 -o b.safetensors], %w[-e 4 -o b.safetensors]].map do |options|
        run_example("train.rb", "-b", "16", *options, "table.csv", chdir: folder).first
      end

      assert_match(/images: 90 of 1x8x8, in 3 classes\ntraining on 72, validating on 18\n.*accuracy 100.00%/m, whole)
      assert_equal whole.lines.grep(/^epoch [34]/), resumed.lines.grep(/^epoch/)
      assert_equal(*%w[checkpoint b].map { Curium.load("#{folder}/#{_1}.safetensors") })
      assert_equal [4, 4], File.read("#{folder}/b.svg").scan(/points="(.*?)"/).map { _1.first.split.size }
      assert_equal LABELS * 10, run_example("train.rb", "--predict", "new.csv", chdir: folder).first.split.map(&:to_i)
      assert_match(/another --batch/, run_example("train.rb", "table.csv", chdir: folder, status: 1).last)
    end
  end

  on_cpu "train.rb leaves a file alone that is not its checkpoint", signatures: false do
    with_table(csv(rows(6))) do |folder|
      Curium.save("#{folder}/checkpoint.safetensors", { "mine" => SFloat[1] })

      assert_match(/not a checkpoint/, run_example("train.rb", "table.csv", chdir: folder, status: 1).last)
      assert_equal ["mine"], Curium.load("#{folder}/checkpoint.safetensors").keys
      assert_refuses(/no folder absent/, "train.rb", "-o", "absent/a.safetensors", "table.csv", chdir: folder)
    end
  end

  on_cpu "ImageTable reads a table under any heading, with its labels at either end" do
    table = rows(6)
    named = csv([[*Array.new(64) { "pixel#{_1}" }, "label"], *table]).gsub("\n", "\r\n\r\n")
    turned = csv([["label", *Array.new(64) { "1x#{_1}" }], *table.map { _1.rotate(-1) }])
    [[csv(table)], [csv([[*0..64], *table])], ["\uFEFF#{named}"], [turned, :first, true]].each do |text, label, header|
      images, classes, targets = read(text, label, header:)

      assert_equal table.map { _1[...-1] }, images.reshape(6, 64).to_a
      assert_equal [LABELS, [0, 1, 2] * 2], [classes.to_a, targets.to_a]
    end
  end

  on_cpu "ImageTable finds the labels by their heading, and passes over numbered columns" do
    pixels = Array.new(64) { "pixel#{_1}" }
    { ["Label", *pixels] => :first, [*pixels, "class"] => :last, [*0..63, 0] => nil, [0, *0..63] => nil,
      [*1..65] => nil }.each do |heading, side|
      table = with_table(csv([heading, *rows(6)])) { ImageTable.new("#{_1}/table.csv") }

      assert_equal [6, side], [table.size, table.named_label]
    end
  end

  on_cpu "ImageTable refuses what is not images with labels" do
    { [[0] * 18] => /18 columns are not a square/, [[0] * 10] => /at least 4 pixels/, [[1e39] * 17] => /too large/,
      [[0.5] * 17] => /label 0.5 is not a whole/, rows(6).map { [*_1.rotate(-1)[...-1], 0] } => /--label first/,
      [[*0..16]] => /no rows/, [[*0..15, "target"]] => /"target".*--header/ }.each do |table, why|
      assert_error(ImageTable::Error, why) { read(csv(table), nil) }
    end
    assert_error(ImageTable::Error, /needs 2 to/) { read(csv([[1] * 17]), :last) }
  end

  on_cpu "ImageTable does not guess which column of images to predict is not a pixel" do
    table = with_table(csv(rows(1))) { ImageTable.new("#{_1}/table.csv") }

    assert_error(ImageTable::Error, /--label first or last/) { table.images([1, 8, 8], nil) }
    assert_error(ImageTable::Error, /65 columns, but an image has 16/) { table.images([1, 4, 4], :last) }
  end

  test "LossPlot places losses on a logarithmic scale, and keeps a name as text" do
    svg = LossPlot.new("a<b" => [1.0, 0.1, 0.01]).to_svg

    assert_includes svg, 'points="250.0,40.0 430.0,195.0 610.0,350.0"'
    assert_includes svg, "a&lt;b: 0.0100"
    assert_includes LossPlot.new("zero" => [0.0]).to_svg, 'points="610.0,350.0"'
  end

  private

  # Noise, with bright rows, bright columns or neither.
  def rows(count)
    random = Random.new(1)
    Array.new(count) do |row|
      [*Array.new(64) { random.rand(60) + ([_1 / 8, _1, 0][row % 3].odd? ? 190 : 0) }, LABELS[row % 3]]
    end
  end

  def csv(table) = table.map { "#{_1.join(',')}\n" }.join

  def with_table(text)
    Dir.mktmpdir do |folder|
      File.write("#{folder}/table.csv", text)
      yield folder
    end
  end

  def read(text, label, header: false)
    table = with_table(text) { ImageTable.new("#{_1}/table.csv", header:) }
    [table.images(table.square, label || :last), *table.labels(table.square, label)]
  end
end
