# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/built_tree"

# The gem repeats curium.h by hand, and ffi would not notice a difference.
class AbiTest < CuriumTest
  ABI = Curium.const_get(:ABI)
  HEADERS = Dir.glob(File.expand_path("../../../capi/include/curium/*.h", __dir__))
  HEADER = HEADERS.map { File.read(_1) }.join.gsub(%r{/\*.*?\*/}m, "")
  ENUMS = HEADER.scan(/\bCURIUM_(\w+) (?:= )?(-?\d+)/).to_h.transform_values { Integer(_1) }
  TYPEDEFS = HEADER.scan(/^typedef (\w+) (\w+);/).to_h(&:reverse)
  PARAMETERS = HEADER.scan(/^CURIUM_API [^(]*?(curium_\w+)\((.*?)\);/m).to_h.transform_keys(&:to_sym)

  test "each function has the header's parameters" do
    declared = PARAMETERS.transform_values { |list| list.split(",").map { ffi_type(_1) } }

    assert_equal ABI::STATUSLESS.transform_values(&:first).merge(curium_abi_version: []),
                 declared.except(*ABI::FUNCTIONS.keys).transform_values { _1 - [:void] }
    ABI::FUNCTIONS.each { |name, types| assert_equal declared[name], [*types, :pointer], name }
  end

  test "each constant has the header's number" do
    { ABI: /\A/, Values: /\AVALUE_/, Indices: /\A(INDEX|RANGE)_/ }.each do |name, prefix|
      owner = Curium.const_get(name)
      numbers = owner.constants.to_h { [_1.to_s, owner.const_get(_1)] }.except("SIZE", "WORDS")
      numbers.select! { |_, value| value.is_a?(Integer) }

      refute_empty numbers
      assert_equal numbers, numbered(prefix).slice(*numbers.keys)
    end
    assert_equal Curium.const_get(:Values)::SIZE, Curium.const_get(:Values)::WORDS * 8
  end

  test "counters, reductions, operations and types are in the header's order" do
    operations = Curium.const_get(:Operation)::ALL.keys
    { /\ACOUNTER_/ => ABI::COUNTERS, /\AREDUCE_/ => ABI::REDUCTIONS, /\AOP_/ => operations }.each do |prefix, names|
      assert_equal numbered(prefix), names.map { _1.to_s.upcase }.each_with_index.to_h
    end
    functions = Curium.const_get(:Functions)::ALL.to_h { |name, (number, _)| [name.to_s.upcase, number] }

    assert_equal numbered(/\AFUNCTION_/), functions
    Curium.const_get(:ElementType)::ALL.each { assert_equal ENUMS[_1.name.to_s.upcase], _1.number }
  end

  test "each status raises the error of its name" do
    statuses = ABI::ERRORS.to_h { |status, error| [error.name[/(\w+)Error\z/, 1].upcase, status] }

    assert_equal statuses, numbered(/\AERROR_/).except("HANDLE", "INTERNAL").transform_keys { _1.delete("_") }
  end

  test "the library exports the header's functions and nothing else" do
    exported = tool_output("nm", "--dynamic", "--defined-only", "--format=just-symbols").split.map(&:to_sym)

    assert_equal PARAMETERS.keys.sort, exported.sort
  end

  test "the library links no NVIDIA library" do
    needed = tool_output("readelf", "--dynamic").scan(/NEEDED.*\[(.*)\]/).flatten

    assert_includes needed, "libc.so.6"
    assert_empty needed.grep(/\Alib(cu|nv)/)
  end

  test "the gem's version is the one in VERSION" do
    assert_equal File.read(File.expand_path("../../../VERSION", __dir__)).strip, Curium::VERSION
  end

  private

  def numbered(prefix) = ENUMS.select { |name, _| name.match?(prefix) }.transform_keys { _1.sub(prefix, "") }

  def ffi_type(parameter)
    return parameter.match?(/const char\* /) ? :string : :pointer if parameter.include?("*")

    type = parameter.split.first
    type = TYPEDEFS[type] while TYPEDEFS.key?(type)
    type.delete_suffix("_t").to_sym
  end

  def tool_output(*command)
    output, status = Open3.capture2(*command, BuiltTree::LIBRARY)

    assert_predicate status, :success?
    output
  end
end
