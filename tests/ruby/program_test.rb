# frozen_string_literal: true

require "pathname"
require_relative "support/program_test_case"

# Sources, in both languages.
class ProgramTest < ProgramTestCase
  in_each_language "a program lists its kernels, and says which it has" do
    program = compile("KERNEL rand(GLOBAL int* out) { *out = 1; }\nKERNEL target(GLOBAL int* out) { *out = 2; }")

    assert_equal [%w[rand target], 1], [program.kernel_names, answer_of(program.method(:rand))]
    assert_equal "#<Curium::Program on #{program.target}: rand, target>", program.inspect
    assert_equal 2, answer_of(program[:target])
    assert_error(ArgumentError, /no kernel "ran"; it has rand, target/) { program[:ran] }
    assert_raises(NoMethodError) { program.ran }
    assert_empty compile("").kernel_names
  end

  in_each_language "a compile error has the log, with the source's own line numbers" do
    error = quietly { assert_raises(CompileError) { compile("// one\n\nKERNEL k() { missing = 1; }") } }

    assert_match(/program\.c[ul][(:]3\b.*missing/, error.message)
    assert_raises(CompileError) { compile("", options: "--no-such-option") }
  end

  in_each_language "defines and options reach the compiler, and warnings reach the log" do
    source = "#warning careful\nKERNEL k(GLOBAL int* out) { *out = ON + OFF + SUM * sizeof(WIDE) + EXTRA; }"
    defines = { ON: true, OFF: false, SUM: "(2 + 3)", "WIDE" => "unsigned long" }
    program = quietly { compile(source, defines:, options: ["-DEXTRA=100"]) }

    assert_equal 141, answer_of(program[:k])
    assert_match(/careful/, program.compile_log)
  end

  in_each_language "a changed header gives a new kernel, however it is reached" do
    files = { "a b/outer.h" => '#include "deep/inner.h"', "a b/deep/inner.h" => "#define N 1\n" }
    with_files(files) do |folder|
      ["#include <outer.h>", "#define HEADER <outer.h>\n#include HEADER"].product([1, 2]) do |head, number|
        File.write("#{folder}/a b/deep/inner.h", "#define N #{number}\n")
        program = compile("#{head}\nKERNEL k(GLOBAL int* out) { *out = N; }", include_folders: ["#{folder}/a b"])

        assert_equal number, answer_of(program[:k])
      end
    end
  end

  in_each_language "a file is read as editors save it, with the headers beside it" do
    name = "a \"b\".#{language == :cuda ? 'cu' : 'cl'}"
    text = "\uFEFF// größe\r\n#include \"n.h\"\r\nKERNEL k(GLOBAL int* out) { *out = N; }"
    with_files(name => text, "n.h" => "#define N 7\r\n", "wide#{name}" => text.encode("utf-16le")) do |folder|
      assert_equal 7, answer_of(Program.load(Pathname(folder) / name, defines: DIALECTS[language])[:k])
      assert_error(CompileError, /not UTF-8/) { Program.load("#{folder}/wide#{name}") }
      assert_error(FileError, /cannot read .*: No such file/) { Program.load("#{folder}/no#{name}") }
    end
  end

  in_each_language "a kernel outlives its program, and a fiber can compile", signatures: false do
    kernel = Fiber.new { compile("KERNEL k(GLOBAL int* out) { *out = 5; }")[:k] }.resume
    GC.start
    compile("KERNEL k(int n) {}")

    assert_equal 5, Fiber.new { answer_of(kernel) }.resume
  end

  test "bad keywords are refused before anything is compiled", signatures: false do
    { { language: :metal } => [ArgumentError, /no language :metal/],
      { defines: { "a b" => 1 } } => [ArgumentError, /"a b": it is not an identifier/],
      { defines: { "a=b" => 1 } } => [ArgumentError, /"a=b": it is not an identifier/],
      { defines: { A: "1\n#error" } } => [ArgumentError, /must be one line/],
      { defines: ["A"] } => [TypeError, /a Hash/],
      { options: [3] } => [TypeError, /a String, not 3/],
      { options: ["a\0b"] } => [ArgumentError, /null byte/],
      { include_folders: "/no/such" } => [FileError, %r{/no/such is not there}] }.each do |keywords, error|
      assert_error(*error) { Program.new("", **keywords) }
    end
    assert_error(TypeError, /a String, not nil/) { Program.new(nil) }
    assert_error(ArgumentError, /must end in .cu, .ptx, .cubin or .cl/) { Program.load("kernel.txt") }
    assert_error(ArgumentError, /compiled already/) { Program.load("kernel.ptx", defines: { A: 1 }) }
  end

  on_cpu "with no GPU, a CUDA program says so", signatures: false do
    output = output_of(<<~RUBY, "CUDA_VISIBLE_DEVICES" => "")
      begin; Program.new(""); rescue DeviceError => e; print e.message; end
    RUBY

    assert_match(/needs a GPU, and there is no GPU that can be used: \w/, output)
  end
end
