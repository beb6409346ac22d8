# frozen_string_literal: true

require_relative "test_helper"
require_relative "../../examples/support/k_means"
require_relative "../../examples/support/number_table"

class ExamplesTest < CuriumTest
  EXAMPLES = File.expand_path("../../examples", __dir__)

  on_each_device "the demonstration prints the device and the same integral twice", signatures: false do
    output = output_of("load #{File.join(EXAMPLES, 'demo.rb').dump}")

    assert_includes output, "on #{Curium.device}\n"
    assert_close [Math.sqrt(Math::PI)] * 2, output.scan(/([\d.]+) in +[\d.]+ ms/).flatten.map(&:to_f), 1e-11
  end

  on_each_device "kmeans.rb prints the inertia and the sizes", signatures: false do
    output, errors, status = kmeans("x,y\n0,0\n0,2\n10,0\n10,2\n10,4\n1,1\n", "2")

    assert_equal ["", true], [errors, status.success?]
    assert_includes output, "rows: 6\ncolumns: 2\n"
    assert_includes output, "inertia: 10.667\nsizes: 3 3\n"
  end

  on_cpu "kmeans.rb says what is wrong with its input", signatures: false do
    [["1\n2\n", "3", /3 clusters of 2 rows/], ["1\n", "two", /usage.*"two"/],
     ["1\nx\n", "1", /line 2/]].each do |text, count, why|
      output, errors, status = kmeans(text, count)

      assert_equal ["", 1], [output, status.exitstatus]
      assert_match why, errors
    end
  end

  on_each_device "KMeans agrees with Lloyd's algorithm in plain Ruby" do
    random = ::Random.new(1)
    rows = Array.new(200) { Array.new(3) { random.rand } }
    model = KMeans.new(DFloat.cast(rows), 4)
    nil while model.step
    centres = lloyd(rows, rows.first(4))

    assert_in_delta rows.sum { |row| centres.map { distance(row, _1) }.min }, model.inertia, 1e-10
  end

  on_each_device "KMeans leaves the centre of an empty cluster where it is" do
    model = KMeans.new(DFloat[[1], [1], [1]], 2)
    nil while model.step

    assert_equal [[3, 0], 0], [model.sizes, model.inertia]
  end

  test "NumberTable reads a table as spreadsheets save it" do
    ["1,-2.5\n.5,1e3", "\uFEFFa;b\r\n1;-2.5\r\n0.5;1E+3\r\n;\r\n", "1\t-2.5\t\r0.5\t1000.\t\r",
     "Results, by site\n\n\"x\",\"y\"\n(m),(s)\n\"1\", -2.5\n\n+0.5,\"1000\"\n",
     " 1.0e+00  -2.5\n0.5 1000 \n", "\uFEFF1,-2.5\n0.5,1000".encode("utf-16le"),
     ",x,y\n0,1,-2.5\n7,0.5,1000\n"].each do |text|
      assert_equal [[1, -2.5], [0.5, 1000]], with_file(text) { NumberTable.read(_1) }, text.inspect
    end
  end

  test "NumberTable refuses what it would have to guess, and names the place" do
    { "1;2,5\n" => /line 1, column 2: "2,5"/, "x\nNaN\n1\n" => /line 2, column 1: "NaN"/, "−1\n2\n" => /line 1/,
      "1,,3\n" => /column 2: ""/, "1e999\n" => /"1e999"/, "1,2\n\n3\n" => /line 3 has 1 numbers/,
      "x,y\n" => /no rows/, "\xE9\n1\n" => /not UTF-8/ }.each do |text, why|
      with_file(text) { |path| assert_error(NumberTable::Error, why) { NumberTable.read(path) } }
    end
  end

  private

  def with_file(text)
    Dir.mktmpdir { |folder| yield File.join(folder, "table.csv").tap { File.binwrite(_1, text) } }
  end

  def kmeans(text, count)
    with_file(text) do |path|
      Open3.capture3({ "CURIUM_DEVICE" => Curium.device.to_s }, RUBY, File.join(EXAMPLES, "kmeans.rb"), path, count)
    end
  end

  def distance(from, to) = from.zip(to).sum { |a, b| (a - b)**2 }

  def lloyd(rows, centres)
    clusters = rows.group_by { |row| centres.min_by { distance(row, _1) } }
    moved = centres.map { |centre| clusters[centre].transpose.map { _1.sum / _1.size } }
    moved == centres ? centres : lloyd(rows, moved)
  end
end
