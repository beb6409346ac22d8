# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../../../tools/interface"

# A change may only add to what users rely on, and must record what it adds.
class InterfaceTest < CuriumTest
  Refusal = Interface::Record::Refusal

  test "the C interface is the recorded one", signatures: false do
    assert_recorded Interface::C, Interface::CEntries.all
    assert_equal [Interface::C.version.to_i] * 2, [Interface::CEntries.abi_version, loaded_abi_version]
  end

  test "the C header lists the core's functions" do
    Interface::FunctionEnum.headers.each { |path, text| assert_equal text, File.read(path), "run bin/record-interface" }
  end

  test "the gem's public names are the recorded ones", signatures: false do
    assert_recorded Interface::RUBY, Interface::RubyEntries.all
  end

  test "each kind of change to a header shows, and a reserved field may be put to use", signatures: false do
    header = <<~C
      typedef int curium_t; enum { CURIUM_A = 1 }; void curium_f(curium_t count);
      struct curium_s { int a; int b; long reserved[2]; };
    C
    entries = entries_of(header)

    { "int curium_t" => "long curium_t", "= 1" => "= 2", "t count" => "t* count", "a; int b" => "b; int a",
      "int b" => "float b", "[2]" => "[3]" }.each { |old, new| refute_empty entries - entries_of(header.sub(old, new)) }
    assert_empty entries - entries_of(header.sub("long reserved[2]", "long c, reserved[1]").sub("count", "size"))
  end

  test "a record takes additions under a new version, and no removal" do
    Dir.mktmpdir do |folder|
      File.write(path = "#{folder}/record.txt", "# A title\n")
      record = Interface::Record.new(path)

      assert_equal [%w[a], []], [record.add(%w[a], 1), record.add(%w[a], 1)]
      assert_error(Refusal, /has version 1 already/) { record.add(%w[a b], 1) }
      assert_error(Refusal, /gone or changed:\na\z/) { record.add(%w[b], 2) }
      record.add(%w[a b], 1, amend: true)
      record.add(%w[a b c], 2)

      assert_equal "# A title\n\n# Added in version 1\na\nb\n\n# Added in version 2\nc\n", File.read(path)
    end
  end

  private

  def assert_recorded(record, present)
    assert_empty record.entries - present, "users rely on these, so they must stay as they are"
    assert_empty present - record.entries, "hide these, or keep them for good with bin/record-interface"
  end

  def loaded_abi_version
    library = Curium.const_get(:ABI)::Quick.ffi_libraries.first
    FFI::Function.new(:int32, [], library.find_function("curium_abi_version")).call
  end

  def entries_of(header)
    Dir.mktmpdir { |folder| Interface::CEntries.all("#{folder}/a.h".tap { File.write(_1, header) }) }
  end
end
