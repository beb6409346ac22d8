# frozen_string_literal: true

require "json"
require "shellwords"
require_relative "../test_helper"
require_relative "../support/built_tree"
require_relative "../support/manual_example"
require_relative "../../../tools/platform_gem"

# Installs the gem as users do, in an empty GEM_HOME outside the checkout.
class GemTest < CuriumTest
  include BuiltTree

  CPU = Gem::Platform.local.cpu
  GEM = ["-rrubygems/gem_runner", "-e", "Gem::GemRunner.new.run(ARGV)", "--"].freeze
  BUNDLE = ["-rbundler", "-rbundler/cli", "-e", "Bundler::CLI.start(ARGV)", "--"].freeze
  LOADED = 'at_exit { puts Curium.device, File.read("/proc/self/maps").scan(%r{/.*/libcurium.*}).uniq }'
  RUNTIME = /\A(ld-linux-[\w-]+|lib(c|m|mvec|gcc_s|stdc\+\+))\.so\.\d+\z/

  def setup
    @folder = File.realpath(Dir.mktmpdir)
    @home = "#{@folder}/gems"
  end

  def teardown = FileUtils.remove_entry(@folder)

  test "bin/package builds a small gem for this platform, which compiles nothing", signatures: false do
    path = run!(File.join(ROOT, "bin/package"), "a folder", chdir: @folder).chomp
    package = Gem::Package.new(path)
    package.extract_files(@home)
    needed = run!("readelf", "--dynamic", "#{@home}/lib/curium/libcurium.so").scan(/NEEDED.*\[(.*)\]/).flatten

    assert_equal "#{@folder}/a folder/curium-#{VERSION}-#{Gem::Platform.new("#{CPU}-linux-gnu")}.gem", path
    assert_operator File.size(path), :<, 25_000_000
    assert_equal [[], ["ffi"]], [package.spec.extensions, package.spec.dependencies.map(&:name)]
    assert_empty [*Dir.glob("lib/**/*.*", base: "#{ROOT}/ruby-ffi"), "LICENSE"] - package.contents
    assert_includes needed, "libc.so.6"
    assert_empty needed.grep_v(RUNTIME)
  end

  test "a portable gem has a tag that keeps it off musl", signatures: false do
    run!("cc", "-shared", "-fPIC", "-xc", "-", "-o", "#{@folder}/plain.so", stdin_data: "int f(void) { return 1; }")
    path = PlatformGem.build("#{@folder}/plain.so", @folder, portable: true)

    assert_equal "#{@folder}/curium-#{VERSION}-#{CPU}-linux-gnu.gem", path
    assert_equal "#{CPU}-linux-gnu", Gem::Package.new(path).spec.original_platform
  end

  test "a portable gem is refused a library that needs libstdc++ or a later glibc", signatures: false do
    source = "#include <string>\n#include <unistd.h>\nstd::string name() { return std::string(gettid(), 'x'); }"
    run!("g++", "-shared", "-fPIC", "-xc++", "-", "-o", "#{@folder}/new.so", stdin_data: source)
    error = assert_raises(RuntimeError) { PlatformGem.build("#{@folder}/new.so", @folder, portable: true) }

    assert_match(/is not portable: it needs libstdc\+\+.so.6, .*glibc 2.30/, error.message)
    assert_empty Dir.glob("#{@folder}/*.gem")
  end

  on_each_device "with nothing on PATH, the platform gem installs and runs the README's example", signatures: false do
    # A gemrc, such as conda's, may name a home of its own.
    as_user(*GEM, "install", "--norc", "--local", "--no-document", PlatformGem.build(LIBRARY, @folder), PATH: "")
    device, library = as_user("-e", LOADED, "-e", "load #{readme_example.dump}", PATH: "").lines(chomp: true).last(2)

    assert_equal Curium.device.to_s, device
    assert_match %r{\A#{@home}/gems/curium-.*-linux(-gnu)?/lib/curium/libcurium.so\z}, library
    assert_equal "curium #{VERSION}\n", as_user("#{@home}/bin/curium", "--version", PATH: "")
  end

  on_cpu "from git, Bundler builds the C library as the release preset does, and no extension", signatures: false do
    File.write("#{@folder}/Gemfile", %(gem "curium", git: "file://#{repository}"\n))
    as_user(*BUNDLE, "install", **reusing_objects)
    library = as_user("-rbundler/setup", "-e", LOADED, "-e", "load #{readme_example.dump}").lines(chomp: true).last

    assert_equal [library], Dir.glob("#{@home}/**/*.so")
    assert_match(/ -O3 -DNDEBUG /, File.read("#{@folder}/objects.tsv"))
  end

  on_cpu "a library that is too old, missing or damaged is refused with the cure", signatures: false do
    { "int curium_abi_version(void) { return 0; }" => /old.so is too old: it has ABI version 0, and this gem needs \d/,
      "void curium_version(void) {}" => /is too old/ }.each do |source, complaint|
      run!("cc", "-shared", "-fPIC", "-xc", "-", "-o", "#{@folder}/old.so", stdin_data: source)

      assert_match(/\Acannot load .*#{complaint}.*; unset CURIUM_LIBRARY, or set it to/, refusal_of("old.so"))
    end
    File.write("#{@folder}/empty.so", "")

    assert_match(/empty.so.*too short.*; unset CURIUM_LIBRARY/m, refusal_of("empty.so"))
    assert_match(/none.so.*No such file.*; unset CURIUM_LIBRARY/m, refusal_of("none.so"))
  end

  private

  def readme_example = ManualExample.on("README.md").first.write_to(@folder)

  # Runs Ruby with no trace of the checkout. The system's gems stay in sight, for ffi.
  def as_user(*arguments, **settings)
    load_path = ENV.fetch("RUBYLIB", "").split(":").reject { _1.start_with?("#{ROOT}/") }.join(":")
    env = { CURIUM_LIBRARY: nil, RUBYLIB: load_path, RUBYOPT: nil, BUNDLE_GEMFILE: nil, HOME: @folder, GEM_HOME: @home,
            GEM_PATH: [@home, *Gem.path].join(":"), **settings }
    env[:CURIUM_DEVICE] = nil if Curium.device == (GPUS.first || Curium.device) # it must be the default
    run!(RUBY, *arguments, env: env.transform_keys(&:to_s), chdir: @folder)
  end

  def refusal_of(name)
    run!(RUBY, "-e", "begin; require 'curium'; rescue LoadError => e; puts e.message; end",
         env: { "CURIUM_LIBRARY" => "#{@folder}/#{name}" })
  end

  # The checkout as it is now, committed.
  def repository
    Dir.mkdir(copy = "#{@folder}/curium")
    FileUtils.cp_r(Dir.glob("#{ROOT}/*") - ["#{ROOT}/build"], copy)
    git = ["git", "-C", copy, "-c", "user.name=Test", "-c", "user.email=test@localhost"]
    [%w[init], %w[add .], %w[commit -m Test]].each { run!(*git, *_1, env: { "GIT_CONFIG_GLOBAL" => File::NULL }) }
    copy
  end

  # Compiling everything again would take many minutes.
  def reusing_objects
    rows = JSON.load_file("#{BUILD}/compile_commands.json").map do |entry|
      words = entry["command"].shellsplit
      [words.grep(/\A(-[OfDW]|-std=|--generate-code=)/).join(" ").delete('"'),
       entry["file"].delete_prefix("#{BUILD}/").delete_prefix("#{ROOT}/"), "#{BUILD}/#{words[words.index('-o') + 1]}"]
    end
    File.write("#{@folder}/objects.tsv", rows.map { "#{_1.join("\t")}\n" }.join)
    launcher = File.join(ROOT, "tests/ruby/support/mocks/reuse_object.bash")
    { CMAKE_CXX_COMPILER_LAUNCHER: launcher, CMAKE_CUDA_COMPILER_LAUNCHER: launcher,
      REUSABLE_OBJECTS: "#{@folder}/objects.tsv" }
  end
end
