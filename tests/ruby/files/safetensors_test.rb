# frozen_string_literal: true

require "json"
require_relative "../support/file_test_case"

class SafetensorsTest < FileTestCase
  FILE = "model.safetensors"
  CODES = {
    Bit => "BOOL", Int8 => "I8", Int16 => "I16", Int32 => "I32", Int64 => "I64", UInt8 => "U8", UInt16 => "U16",
    UInt32 => "U32", UInt64 => "U64", HFloat => "F16", BFloat => "BF16", SFloat => "F32", DFloat => "F64",
    SComplex => "C64"
  }.freeze

  def entry(dtype, shape, *offsets) = { dtype:, shape:, data_offsets: offsets }

  def file(header, data = "")
    text = header.is_a?(String) ? header : header.to_json
    [text.bytesize, text, data].pack("Q<a*a*")
  end

  on_each_device "each type is written as the format has it, and read back" do
    CODES.each do |type, code|
      array = type[[1, 0, 1], [0, 0, 1]].transpose
      data = (type == Bit ? UInt8.cast(array) : array).to_binary
      text = { w: entry(code, [3, 2], 0, data.size) }.to_json
      Curium.save(@path, w: array)

      assert_equal file(text + (" " * (-text.size % 8)), data), @path.binread
      assert_array type, array.to_a, Curium.load(@path).fetch("w")
    end
  end

  on_each_device "the widest types come first in the file, and the names keep their order" do
    Curium.save(@path, z: Int8[1, 2, 3], a: SFloat[4], m: Int64[5])

    assert_includes @path.binread, { z: entry("I8", [3], 12, 15), a: entry("F32", [1], 8, 12) }.to_json.chop
    assert_arrays({ z: Int8[1, 2, 3], a: SFloat[4], m: Int64[5] }, Curium.load(@path))
  end

  on_each_device "metadata is written and read apart from the arrays" do
    Curium.save(@path, { a: Int8[1] }, metadata: { format: :pt, "é\"" => "1\n2", "" => "" })

    assert_equal({ "format" => "pt", "é\"" => "1\n2", "" => "" }, Curium.load_metadata(@path))
    assert_equal ["a"], Curium.load(@path).keys
  end

  on_each_device "the headers of other writers are read" do
    text = %( {"__metadata__": null, "b": {"shape": [2], "x": [{"dtype": -1.5}], "data_offsets": [1, 3],
                "dtype": "BOOL"}, "\\u00e9": #{entry('U8', [], 0, 1).to_json}}\n )

    assert_arrays({ b: Bit[0, 1], "é" => UInt8.cast(7) }, load_bytes(file(text, "\7\0\5")))
    assert_empty Curium.load_metadata(@path)
  end

  on_each_device "a length that looks like another format's signature misleads nothing" do
    [0x0280, 0x8b1f, 0x213c].each { assert_empty load_bytes(file("{}".ljust(_1))) }
  end

  on_each_device "a type that Curium lacks is named, and the other arrays can be read" do
    bytes = file({ a: entry("U8", [1], 0, 1), q: entry("F8_E4M3", [2], 1, 3) }, "\7ab")

    assert_refused(/array "q": Curium has no type for F8_E4M3; to load the others, pass except: "q"\z/, bytes)
    assert_arrays({ a: UInt8[7] }, load_bytes(bytes, except: "q"))
    assert_refused(/"1": .* 99 of its 99 arrays cannot be/, file((1..99).to_h { [_1, entry("F4", [0], 0, 0)] }))
  end

  on_each_device "a file cut anywhere is refused" do
    bytes = file({ a: entry("I16", [2], 0, 4), b: entry("U8", [1], 4, 5) }, "abcde")

    (1...bytes.size).each { assert_refused(/truncated/, bytes[0, _1]) }
  end

  on_each_device "a header that lies is refused" do
    byte = entry("U8", [1], 0, 1)
    {
      /take 8000000000000 bytes, but 2 follow/ => { a: entry("F64", [10**6] * 2, 0, 8 * (10**12)) },
      /"a": F64 of shape \[1000000\] takes 8000000 bytes, but its offsets span 2/ => { a: entry("F64", [10**6], 0, 2) },
      /too long: its arrays take 1 bytes, but 2 follow/ => { a: byte },
      /"b" overlaps another/ => { a: byte, b: byte },
      /"a" follows a gap/ => { a: entry("U8", [1], 1, 2) },
      /"a" ends before it begins/ => { a: entry("F4", [1], 2, 0) },
      /too large/ => { a: entry("U8", [2**32] * 2, 0, 0) }
    }.each { |message, header| assert_refused(message, file(header, "ab")) }
    assert_refused(/claims 18446744073709551615 bytes; the limit is 100000000/, "#{"\xff" * 8}{}")
    assert_refused(/truncated, within its header/, [100_000_000, "{}"].pack("Q<a*"))
  end

  on_each_device "a header of the wrong form is refused" do
    empty = entry("U8", [0], 0, 0).to_json
    {
      "[]" => /must be a JSON object/, '{"a":1}' => /"a" must be an object/, "{} x" => /not valid JSON, at byte 4/,
      %({"\xff":1}) => /not valid JSON/, '{"a":{}}' => /no data_offsets for "a"/, '{"\u0000":{}}' => /null character/,
      '{"a":{"dtype":[]}}' => /dtype of "a" must be a string/, '{"a":{"shape":[],"shape":[]}}' => /shape twice/,
      '{"a":{"data_offsets":[0]}}' => /list of 2 integers/, %({"a":#{empty},"a":#{empty}}) => /two arrays named "a"/,
      '{"__metadata__":{"k":1}}' => /"k" must be a string/, '{"__metadata__":{"k":"","k":""}}' => /"k" twice/,
      '{"__metadata__":{},"__metadata__":{}}' => /__metadata__ twice/, '{"__metadata__":[]}' => /must be an object/
    }.each { |text, message| assert_refused(message, file(text)) }
    ["1", "[-1]", "[1.0]", "[[1]]", '["1"]', "[#{2**63}]", ([1] * 33).to_s].each do |shape|
      assert_refused(/shape of "a" must be a list of at most 32 integers/, file(%({"a":{"shape":#{shape}}})))
    end
  end

  on_cpu "deep nesting takes no stack" do
    assert_refused(/not valid JSON/, file(%({"a":{"extra":#{'[' * 1_000_000})))
  end

  on_each_device "what the format cannot hold is refused" do
    assert_error(TypeError, /"z": .safetensors has no DComplex; cast to SC/) { Curium.save(@path, z: DComplex[1]) }
    assert_error(ArgumentError, /no array can be named __metadata__/) { Curium.save(@path, __metadata__: Int8[1]) }
    assert_error(ArgumentError, /no compression/) { Curium.save(@path, a: Int8[1], compress: true) }
    assert_empty @folder.children
  end
end
