# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/example_command"

class PageRankTest < CuriumTest
  include ExampleCommand

  LINKS = [[1, 2, 1], [1, 3, 3], [2, 3, 1], [3, 1, 1], [3, 4, 2]].freeze

  on_each_device "an edge list and a Matrix Market file give the stationary shares", signatures: false do
    moves = DFloat[[0, 0.25, 0.75, 0], [0, 0, 1, 0], [1.0 / 3, 0, 0, 2.0 / 3], [0.25] * 4].transpose
    shares = Linalg.solve(DFloat.eye(4) - (moves * 0.85), DFloat.ones(4) * 0.15 / 4).to_a
    expected = shares.each.with_index(1).max(3).map { |share, node| format("%<share>.6f  %<node>d", share:, node:) }
    lines = ->(separator) { LINKS.map { "#{_1.join(separator)}\r\n" }.join }

    ["# a graph\n#{lines[' ']}", "\uFEFFSource,Target,Weight\n#{lines[',']}",
     "id_1,id_2,n\n#{lines[',']}", %("from" "to"\n#{lines[' '].gsub(/^\d/, '"\0"')}),
     lines[", "].gsub(/, (\d),/, ', "\1",'),
     "%%MatrixMarket matrix coordinate unsigned-integer general\n4 4 5\n#{lines[' ']}"].each do |text|
      assert_equal expected, with_file(text) { run_example("pagerank.rb", _1, "3") }.first.lines(chomp: true).drop(1)
    end
  end

  on_cpu "a name is one node however its accents are encoded", signatures: false do
    output = with_file("caf\u00E9 b\nb cafe\u0301\n") { run_example("pagerank.rb", _1, "5") }.first

    assert_equal %w[0.500000] * 2, output.lines.drop(1).map { _1.split.first }
  end

  on_cpu "a first link is not taken for a heading", signatures: false do
    ["Boise ID,Nampa ID\nNampa ID,Reno NV\n", "-1 -2\n1 2\n"].each do |text|
      assert_includes with_file(text) { run_example("pagerank.rb", _1) }.first, " 2 links"
    end
  end

  on_cpu "a pipe is read whole, a heading can be declared, and control characters are shown", signatures: false do
    output, = run_example("pagerank.rb", "--header", "/dev/stdin", stdin_data: "who,whom\na,\e[2Jb\n\"#c\",a\n")

    assert_match(/\A3 nodes and 2 links.*\\e\[2Jb/m, output)
  end

  on_cpu "a bad file is refused with its cause", signatures: false do
    { "a b\nc\n" => "line 2: expected two names", "a b -1" => "either 0 or", "# none" => "has no links",
      "a b 1e308" => "either 0 or", "\uFEFF%%MatrixMarket matrix".encode("utf-16le").b => "UTF-16",
      "a,#b\n#b,a\n" => "line 2: it is a comment, or a link",
      "a,b\n\"c\nd\",e\nf,g\n" => "line 2: a quote is not closed" }.each do |text, why|
      with_file(text) { assert_refuses why, "pagerank.rb", _1 }
    end
  end

  private

  def with_file(text) = Dir.mktmpdir { |folder| yield("#{folder}/graph".tap { File.binwrite(_1, text) }) }
end
