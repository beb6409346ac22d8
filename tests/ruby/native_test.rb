# frozen_string_literal: true

require_relative "test_helper"

class NativeTest < CuriumTest
  SOURCE = <<~CPP
    #include <stdexcept>
    #include "../factor.h"
    struct Pair { int a, b; };
    extern "C" long scaled(short n) noexcept { return long{n} * FACTOR + OFFSET; }
    extern "C" const char* greeting() { return GREETING; }
    extern "C" void fail(const char* why) { throw std::runtime_error(why); }
    extern "C" bool is_null(const float* x, void* y) { return x == nullptr && y == nullptr; }
    extern "C" int first(Pair pair) { return pair.a; }
  CPP
  FUNCTIONS = { scaled: [%i[short], :long], greeting: [[], :string], fail: [%i[string], :void],
                is_null: [%i[pointer pointer], :bool] }.freeze
  GREETING = %q(it's `true`, $HOME; "quoted")

  def setup
    @root = Dir.mktmpdir
    @folder = File.join(@root, %q(my "odd" $(touch x) `y`, it's #1))
    @cache = File.join(@root, "cache")
    @outer_cache = ENV.fetch("CURIUM_CACHE_DIR", nil)
    ENV["CURIUM_CACHE_DIR"] = @cache
    FileUtils.mkdir_p(File.join(@folder, "src"))
    write("factor.h", "#define FACTOR 2\n")
  end

  def teardown
    ENV["CURIUM_CACHE_DIR"] = @outer_cache
    FileUtils.rm_rf(@root)
  end

  on_each_device "paths and macros are only text, and calls are checked against the real types", signatures: false do
    library = compile
    x = SFloat[1, 2, 3]

    assert_equal [7, GREETING, true, false],
                 [library.scaled(3), library.greeting, library.is_null(nil, nil),
                  library.is_null(x.dup.freeze, Int8[1])]
    assert_error(Error, /fail failed: it threw "why not"/) { library.fail("why not") }
    assert_error(ArgumentError, /scaled takes 1 arguments, not 0/) { library.scaled }
    assert_error(RangeError, /argument 1 is int16, which cannot hold 32768/) { library.scaled(32_768) }
    assert_error(TypeError, /takes an Integer/) { library.scaled(2.5) }
    assert_error(TypeError, /takes a number/) { library.scaled(x) }
    assert_error(TypeError, /points to float, not DFloat elements/) { library.is_null(DFloat[1], nil) }
    assert_error(ArgumentError, /argument 2 is not contiguous/) { library.is_null(x, x.reverse) }
    assert_error(UnallocatedError, /unallocated/) { library.is_null(SFloat.new(1), nil) }
    assert_error(FrozenError, /frozen/) { library.is_null(nil, x.dup.freeze) }
    assert_error(ArgumentError, /declared as \[\[:int\], :long\], but in the file it is \[\[:int16\], :int64\]/) do
      compile(scaled: [%i[int], :long])
    end
  end

  on_cpu "the cache serves a file until it or a header changes, and mends itself" do
    compile
    library, = libraries
    made = File.stat(library).ino
    compile

    assert_equal [[library], made], [libraries, File.stat(library).ino]
    write("factor.h", "#define FACTOR 5\n")

    assert_equal 16, compile.scaled(3)
    newer = (libraries - [library]).first
    File.unlink(newer)
    File.write(newer, "\x7FELF")

    assert_equal 16, compile.scaled(3)
    assert_operator File.size(newer), :>, 1000
  end

  on_each_device "a file's names and headers are its own, and not libc's or an earlier build's" do
    write("src/guard.hpp", "struct Table { static constexpr float taps[2] = {GAIN, GAIN}; };\n")
    path = write("src/own.cu", <<~CPP)
      #include "guard.hpp"
      extern "C" float step(int i, float x) { return Table::taps[i] * x; }
    CPP
    functions = { step: [%i[int float], :float] }
    first, second = [1, 2].map { Native.compile(path, functions:, defines: { GAIN: _1 }) }

    assert_equal [3, 6], [first.step(1, 3), second.step(1, 3)]
    assert_error(RangeError, /is float, which cannot hold/) { first.step(1, 1e39) }
  end

  on_cpu "a cache that others can write to is not used" do
    FileUtils.mkdir_p(File.join(@cache, "native"), mode: 0o777)

    assert_equal [7, []], [compile.scaled(3), libraries]
  end

  on_each_device "a compile error has the user's path and line" do
    path = write("src/broken.cu", "\nint f() { return missing; }\n")

    assert_error(CompileError, /#{Regexp.escape(path)}[:(]2\b.*missing/) { Native.compile(path, functions: {}) }
  end

  on_cpu "a missing file, function or compiler, and a struct by value, are named" do
    assert_error(FileError, /cannot read none.cu: No such file/) { Native.compile("none.cu", functions: {}) }
    assert_error(ArgumentError, /"f\(\)" is not a name/) { compile("f()" => [[], :void]) }
    assert_error(CompileError, /absent.* was not declared/) { compile(absent: [[], :void]) }
    assert_error(ArgumentError, /first passes a struct/) { compile(first: [%i[long], :int]) }
    assert_match(/needs a compiler, and g\+\+ was not found/, output_of(<<~RUBY, "PATH" => @root))
      begin; Native.compile("any.cu", functions: {}); rescue CompileError => e; puts e.message; end
    RUBY
  end

  on_gpu "a launch takes its turn with array work, and a failed one raises" do
    library = Native.compile(write("launch.cu", <<~CUDA), functions: { twice: [%i[pointer int], :void] })
      __global__ void double_each(float* x) { x[threadIdx.x] *= 2; }
      extern "C" void twice(float* x, int n) { double_each<<<1, n>>>(x); }
    CUDA
    x = Stream.new.use { SFloat[1, 2, 3] + 1 }
    earlier = x + 0
    library.twice(x, 3)

    assert_equal [[4, 6, 8], [2, 3, 4]], [x.to_a, earlier.to_a]
    assert_error(DeviceError, /twice failed: invalid/) { library.twice(x, 5000) }
    assert_error(DeviceError, /is on cpu.*to\("cuda:0"\)/) { library.twice(x.to("cpu"), 3) }
  end

  private

  def write(name, text) = File.join(@folder, name).tap { File.write(_1, text) }
  def libraries = Dir.glob("native/*.so", base: @cache).map { File.join(@cache, _1) }

  def compile(changes = {})
    Native.compile(write("src/it's \"here\".cu", SOURCE), functions: FUNCTIONS.merge(changes),
                                                          defines: { OFFSET: 1, GREETING: GREETING.dump })
  end
end
