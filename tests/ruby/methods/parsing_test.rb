# frozen_string_literal: true

require_relative "../test_helper"

class ParsingTest < CuriumTest
  on_each_device "it reads what was written" do
    assert_array Int32, [[9, 10]], NArray.parse("009 010")
    assert_array DFloat, [[NAN, 1, 0.5, -INFINITY, 1000, 16]], NArray.parse("\uFEFFnan 1. .5 -Inf 1e3 0x10")
    assert_array DComplex, [[1 + 2i, -1i, 0.5i]], NArray.parse("1+2i -i .5j")
    assert_array Int64, [[(2**53) + 1]], Int64.parse("9007199254740993.0")
    assert_array Bit, [[1, 0, 0]], NArray.parse("TRUE false nil")
  end

  on_each_device "lines end in any way, and a separator may be a semicolon" do
    texts = ["1 2\r3 4", "1 2\r\n3 4\r\n", " 1  2 ;\n 3\t4", "1 2\n3 4".encode("UTF-16LE"), "\xEF\xBB\xBF1 2;3 4".b]

    texts.each { assert_array Int32, [[1, 2], [3, 4]], NArray.parse(_1) }
    { "1;2\n3;4" => ";", "1, 2,\n3, 4,\n" => ",", "1\t2\n3\t4" => /\t/ }.each do |text, separator|
      assert_array Int32, [[1, 2], [3, 4]], NArray.parse(text, split1d: separator)
    end
    assert_equal [2, 1, 2], NArray.parse("1 2\r\n\r\n3 4").shape
  end

  on_each_device "or else it names the line" do
    {
      [NArray, "1,,3", { split1d: "," }] => "line 1: an element is missing",
      [NArray, "1\t2\n\t4", { split1d: "\t" }] => "line 2: an element is missing",
      [NArray, "1,,3", {}] => 'line 1: "1,,3" is not a number',
      [NArray, "1 2 3\n4 5", {}] => "line 2: the row has 2 elements, but the first has 3",
      [NArray, "1\r\n2\r\n\r\n3", {}] => "line 4: the matrix has 1 rows, but the first has 2",
      [Int32, "1\n1.5", {}] => 'line 2: Int32 cannot hold "1.5"',
      [UInt8, "300", {}] => 'line 1: UInt8 cannot hold "300"',
      [HFloat, "1e9", {}] => 'line 1: HFloat cannot hold "1e9"'
    }.each do |(type, text, options), message|
      assert_error(ArgumentError, "parse: #{message}") do
        type.parse(text, **options)
      end
    end
  end
end
