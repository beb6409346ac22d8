# frozen_string_literal: true

require "zlib"
require_relative "../test_helper"
require_relative "../../../examples/support/libsvm_file"

class LibsvmFileTest < CuriumTest
  CLEAN = "1 1:0.5 3:-1000\n-1\n2 3:4\n"

  on_each_device "it reads a file as tools and editors save it" do
    [CLEAN, CLEAN.chomp, "\uFEFF#{CLEAN.gsub("\n", "\r\n")}", CLEAN.tr("\n ", "\r\t"),
     "\uFEFF#{CLEAN}".encode("utf-16le"),
     "# by hand, caf\xE9\n\n +1  3:-1.E+3 01:.5 # first\n-1.0 \n2.0e0 qid:7 3:+4.\n\n"].each do |text|
      file = read(text)

      assert_equal [[1, -1, 2], 3], [file.labels, file.width], text.inspect
      assert_equal [[0.5, -1000], [0, 0], [0, 4]], LibsvmFile.matrices(file).first.to_a, text.inspect
    end
  end

  on_each_device "files share their columns, which are only the indices in use" do
    matrices = LibsvmFile.matrices(read("1 0:1 4000000000:2\n"), read("1 7:3\n"), read("1\n"))

    assert_equal [[[1, 0, 2]], [[0, 3, 0]], [[0, 0, 0]]], matrices.map(&:to_a)
  end

  test "it refuses what it would have to guess, and names the place" do
    { "1 1:2\n\n1 1:2,5\n" => /line 3: "1:2,5" is not INDEX:VALUE/, "1,0.5,2\n" => /"1,0.5,2" is not a label/,
      "cat 1:2\n" => /"cat" is not a label/, "1:2 2:3\n" => /"1:2" is not a label/, "1 1:nan\n" => /"1:nan"/,
      "1 -1:2\n" => /"-1:2"/, "1 1: 2\n" => /"1:"/, "0.25 1:2\n" => /label 0.25 is not the number of a class/,
      "1 2:1 2:3\n" => /index 2 twice/, "1 1:1e999\n" => /too large/, "# nothing\n" => /no rows/,
      Zlib.gzip(CLEAN) => /compressed/ }.each do |text, why|
      assert_error(LibsvmFile::Error, why) { read(text) }
    end
  end

  test "it refuses a file that is too large to store in full" do
    file = read((1..24_000).map { "1 #{_1}:1\n" }.join)

    assert_error(LibsvmFile::Error, /24000 rows of 24000 features are over the limit/) { LibsvmFile.matrices(file) }
  end

  private

  def read(text)
    Dir.mktmpdir { |folder| LibsvmFile.new(File.join(folder, "rows").tap { File.binwrite(_1, text) }) }
  end
end
