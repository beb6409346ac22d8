# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"
require_relative "built_tree"

# Runs programs on a machine that has none of the optional libraries, but for those that a test puts in its folder.
class MockMachineTestCase < CuriumTest
  include BuiltTree

  NVRTC = "libnvrtc.so.13"
  MOCKS = File.join(__dir__, "mocks")
  SETTINGS = %w[CURIUM_DEVICE CUDA_HOME CONDA_PREFIX VIRTUAL_ENV PYTHONPATH PYTHONUSERBASE].to_h { [_1, nil] }.freeze
  BUILT = Dir.mktmpdir.tap { |folder| Minitest.after_run { FileUtils.remove_entry(folder) } }

  def self.test(name, **, &) = super(name, signatures: false, &)

  def setup = @root = File.realpath(Dir.mktmpdir("a machine"))
  def teardown = FileUtils.remove_entry(@root)

  private

  # Builds a library from C source, once, and copies it into a folder of the machine.
  def install(folder, soname, source = "", *options)
    FileUtils.mkdir_p(folder = File.join(@root, folder))
    FileUtils.cp(built(soname, source, *options), File.join(folder, soname))
  end

  def built(soname, source, *options)
    path = File.join(BUILT, "#{[soname, source, options].hash}.so")
    return path if File.exist?(path)

    run!("cc", "-shared", "-fPIC", "-Wl,-soname,#{soname},--no-as-needed", "-o", path, *options, "-xc", "-",
         stdin_data: source)
    path
  end

  # Links the libraries of the real toolkit whose names start so into a folder of the machine.
  def link_real(folder, *starts)
    files = starts.flat_map { Dir.glob(File.join(real_toolkit, "#{_1}*.so.*")) }
    FileUtils.mkdir_p(folder = File.join(@root, folder))
    FileUtils.ln_s(files, folder)
  end

  def real_toolkit
    CUDA::NVRTC.nvrtcVersion
    File.dirname(File.read("/proc/self/maps")[%r{/.*/libnvrtc\.so.*$}])
  rescue CUDA::Error
    skip "no CUDA 13 toolkit"
  end

  # A library with every function of one of the raw bindings' tables, of which those not in +sources+ only succeed.
  def install_succeeding(soname, table, *sources, without: [])
    names = table_text(table).scan(/^function\t(\w+)/).flatten - without
    aliases = names.map { %(int #{_1}(void) __attribute__((weak, alias("succeed")));) }
    install("loader", soname, "static int succeed(void) { return 0; } #{aliases.join}", *sources)
  end

  def table_text(name) = File.read("#{ROOT}/ruby-ffi/lib/curium/cuda/generated/#{name}.tsv")

  # It has the functions that the headers of that release of CUDA declare, and no later ones.
  def install_driver(release = 13_000)
    later = table_text("cuda12").scan(/^lacks\t(\w+).*\t#{release}\b/).flatten
    install_succeeding("libcuda.so.1", "driver", "-DRELEASE=#{release}", "#{MOCKS}/driver.c", without: later)
  end

  # A GPU for which kernels are compiled, but which runs none.
  def install_gpu
    link_real("loader", "libnvrtc")
    install_driver
  end

  # The path of each library, or why there is none.
  def found(*sonames, **settings)
    on_machine(<<~RUBY, **settings).lines(chomp: true)
      #{sonames}.each do |soname|
        puts Curium.const_get(:Call).open { _1.pointer(:curium_toolkit_library, soname) }.read_string
      rescue DeviceError => e
        puts e.message
      end
    RUBY
  end

  # What a program prints to either stream, with ROOT for the machine's folder. The loader looks in ROOT/loader.
  def on_machine(program, **settings)
    veil = built("libveil.so", "", "#{MOCKS}/bare_machine.c")
    env = { "LD_AUDIT" => veil, "LD_PRELOAD" => veil, "VISIBLE" => @root, "HOME" => "#{@root}/home", "PATH" => "",
            "LD_LIBRARY_PATH" => ["#{@root}/loader", *ENV.fetch("LD_LIBRARY_PATH", nil)].join(":"),
            "CURIUM_CACHE_DIR" => "#{@root}/cache", "MOCK_ARCHITECTURE" => "90", **SETTINGS }
    env.update(settings.to_h { |name, value| [name.to_s, value.to_s.gsub("ROOT", @root)] })
    output, status = Open3.capture2e(env, RUBY, "-rcurium", "-e", <<~RUBY, "-e", program)
      #{SHORT_NAMES}
      $stdout.sync = true
      def attempt = (p(yield) rescue puts $!.is_a?(Curium::Error) ? $!.message : $!.inspect)
    RUBY

    assert_predicate status, :success?, output
    output.gsub(@root, "ROOT")
  end
end
