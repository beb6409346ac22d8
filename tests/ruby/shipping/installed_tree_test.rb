# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"
require_relative "../support/built_tree"
require_relative "../support/manual_example"

# What `cmake --install` gives, after it has been moved.
class InstalledTreeTest < CuriumTest
  include BuiltTree

  PAGE = "docs/c-and-cpp.md"
  INTEGRAL = File.join(ROOT, "examples/c/integral.c")

  def setup
    @folder = File.realpath(Dir.mktmpdir)
    @prefix = "#{@folder}/moved"
    run!("cmake", "--install", BUILD, "--prefix", "#{@folder}/installed")
    File.rename("#{@folder}/installed", @prefix)
    @lib = File.dirname(Dir.glob("#{@prefix}/**/libcurium.so").first)
  end

  def teardown = FileUtils.remove_entry(@folder)

  test "a C program builds with pkg-config, and needs the library by its soname", signatures: false do
    env = { "PKG_CONFIG_PATH" => "#{@lib}/pkgconfig", "LD_LIBRARY_PATH" => @lib }
    run!("cc", INTEGRAL, *run!("pkg-config", "--cflags", "--libs", "curium", env:).split, "-o", "#{@folder}/integral")

    assert_equal "#{VERSION}\n", run!("pkg-config", "--modversion", "curium", env:)
    assert_includes run!("ldd", "#{@folder}/integral", env:), "libcurium.so.1 => #{@lib}/libcurium.so.1"
    assert_match(/\A1.772453851 /, run!("#{@folder}/integral", env:))
  end

  test "the manual's CMake project builds its C and C++ programs", signatures: false do
    File.write("#{@folder}/CMakeLists.txt", ManualExample.blocks(PAGE, "cmake").first)
    File.write("#{@folder}/main.cpp", program = ManualExample.blocks(PAGE, "cpp").first)
    FileUtils.cp(INTEGRAL, @folder)
    run!("cmake", "-S", @folder, "-B", "#{@folder}/build", "-DCMAKE_PREFIX_PATH=#{@prefix}")
    run!("cmake", "--build", "#{@folder}/build")

    assert_equal program[%r{// prints (.*\n)}, 1], run!("#{@folder}/build/in_cpp")
    assert_match(/\A1.772453851 /, run!("#{@folder}/build/in_c"))
    assert_empty Dir.glob("#{@prefix}/**/*.{cmake,pc}").select { File.read(_1).include?("#{ROOT}/") }
  end
end
