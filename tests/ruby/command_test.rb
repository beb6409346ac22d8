# frozen_string_literal: true

require "json"
require_relative "test_helper"

class CommandTest < CuriumTest
  EXECUTABLE = File.expand_path("../../ruby-ffi/exe/curium", __dir__)

  def setup = @folder = Dir.mktmpdir
  def teardown = FileUtils.remove_entry(@folder)

  on_each_device "profile runs a script as ruby would, and reports on it", signatures: false do
    File.write("#{@folder}/my $cript.rb", <<~RUBY.gsub("\n", "\r\n"))
      \uFEFFrequire "curium"
      p [ARGV, __FILE__ == $0, DATA.read.strip]
      Dir.chdir("/")
      at_exit { Curium::SFloat[1, 2].sum }
      __END__
      data
    RUBY
    output, errors, status = curium("profile", "my $cript.rb", "-x", "--output", "a.json", "--output=b.html", "--",
                                    "--output")

    assert_equal ["", 0], [errors, status]
    assert_equal %([["-x", "--output"], true, "data"]\n), output.lines.first
    assert_match(/^sum\(a\) .* my \$cript\.rb:4$/, output)
    assert_includes JSON.load_file("#{@folder}/a.json")["traceEvents"].map { _1["name"] }, "sum(a)"
    assert_includes File.binread("#{@folder}/b.html"), "<span>sum(a)</span>"
  end

  on_cpu "profile reports once however the script ends, and keeps its status", signatures: false do
    { "Process.wait(fork {}); exit 3" => [3, /\A\z/],
      "raise 'oops'" => [1, /s\.rb:1.*oops/] }.each do |ending, (code, error)|
      File.write("#{@folder}/s.rb", "Curium::SFloat[1, 2].sum; #{ending}")
      output, errors, status = curium("profile", "s.rb")

      assert_equal [1, code], [output.scan(/^sum\(a\)/).size, status]
      assert_match error, errors
    end
  end

  on_cpu "profile outlives a closed output, and takes a name that is not text", signatures: false do
    File.write("#{@folder}/s.rb", "puts Curium::SFloat[1, 2].sum; $stdout.close")
    output, errors, status = curium("profile", "s.rb", "--output=p\xFF.json")

    assert_equal ["3.0\n", "", 0], [output.lines.first, errors, status]
    assert_match(/^sum\(a\)/, output)
    assert_path_exists "#{@folder}/p\xFF.json"
  end

  on_cpu "a mistake is refused before the script runs", signatures: false do
    File.write("#{@folder}/s.rb", "puts :ran")
    {
      [] => /name a command.*usage/m, %w[frob] => /"frob".*usage/m, %w[profile] => /name a script/,
      %w[profile none.rb] => /cannot read the script none\.rb/, %w[profile s.rb --output] => /needs a file/,
      %w[profile s.rb --output p.txt] => /p\.txt.*\.html/,
      %w[profile s.rb --output none/p.html] => %r{cannot write none/p\.html}
    }.each do |arguments, message|
      output, errors, status = curium(*arguments)

      assert_equal ["", false], [output, status.zero?]
      assert_match(/\Acurium: .*#{message}/, errors)
    end
  end

  on_each_device "info names the version, the devices and each library", signatures: false do
    output, errors, status = curium("info")

    assert_equal ["", 0], [errors, status]
    assert_match(/\Acurium #{VERSION}, .*^  default +#{Curium.device}$/m, output)
    GPUS.each { assert_match(/^  #{_1} +\S.*, sm_\d+, [\d.]+ GB$/, output) }
    assert_match(%r{^  OpenBLAS +\d+\.\d+\.\d+  /.*openblas}, output)
    assert_match(%r{^  libzip +\d+\.\d+\S*  /.*libzip}, output)
    %w[driver NVRTC cuBLAS cuSOLVER cuFFT cuRAND cuDNN cuSPARSE CUPTI NCCL MPI FFTW OpenCL].each do |name|
      assert_match(%r{^  #{name} +(missing .*; .*install|\S.*  /)}, output)
    end
  end

  on_cpu "info tells a damaged library from a missing one, and outlives a bad setting", signatures: false do
    File.write("#{@folder}/libfftw3.so.3", "")
    path = [@folder, *ENV.fetch("LD_LIBRARY_PATH", nil)].join(":")
    output, = curium("info", env: { "LD_LIBRARY_PATH" => path, "CURIUM_DEVICE" => "tpu" })

    assert_match(/^  FFTW +unusable \(.*too short.*install libfftw3-double3$/, output)
    assert_match(/^  default +CURIUM_DEVICE: there is no device "tpu"/, output)
  end

  on_cpu "info asks the MPI that is chosen for its name", signatures: false do
    source = 'int MPI_Get_library_version(char* text) { __builtin_strcpy(text, "MPICH Version:\t4.0\\nx"); return 0; }'
    Open3.capture2("cc", "-shared", "-fPIC", "-xc", "-", "-o", "#{@folder}/mpi.so", stdin_data: source)
    output, = curium("info", env: { "CURIUM_MPI_LIBRARY" => "#{@folder}/mpi.so" })

    assert_match(%r{^  MPI +MPICH Version: 4.0  /.*/mpi.so$}, output)
  end

  on_cpu "without the C library there is help, and a message for the rest", signatures: false do
    env = { "CURIUM_LIBRARY" => "#{@folder}/none.so" }

    assert_match(/\Ausage: /, curium("--help", env:).first)
    assert_match(/\Acurium: cannot load Curium's C library/, curium("info", env:)[1])
    assert_equal "curium #{VERSION}\n", curium("--version").first
  end

  private

  def curium(*arguments, env: {})
    env = { "CURIUM_DEVICE" => Curium.device.to_s }.merge(env)
    output, errors, status = Open3.capture3(env, RUBY, EXECUTABLE, *arguments, chdir: @folder)
    [output, errors, status.exitstatus]
  end
end
