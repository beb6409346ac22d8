# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/built_tree"

# The examples that drive the C interface from other languages, and DLPack against the libraries that speak it.
class OtherLanguagesTest < CuriumTest
  include BuiltTree

  EXAMPLES = File.join(ROOT, "examples")
  PEERS = File.join(__dir__, "dlpack_peers.py")

  on_each_device "integral.c prints the square root of pi", signatures: false do
    Dir.mktmpdir do |folder|
      File.symlink(LIBRARY, "#{folder}/libcurium.so.1")
      run!("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "#{EXAMPLES}/c/integral.c", "-I#{ROOT}/capi/include",
           LIBRARY, "-Wl,-rpath,#{folder}", "-o", "#{folder}/integral")

      assert_equal "1.772453851 on the #{Curium.device.cpu? ? 'CPU' : 'GPU'}\n", run!("#{folder}/integral")
    end
  end

  on_each_device "sort.lua sorts, and reports the library's errors", signatures: false do
    assert_equal "sorted: -2.5 1 3 4\nmedian: 2\n", run!("luajit", "#{EXAMPLES}/lua/sort.lua", *%w[3 1 4 -2.5])
    assert_match(/median.*empty/,
                 Open3.capture2e({ "CURIUM_LIBRARY" => LIBRARY }, "luajit", "#{EXAMPLES}/lua/sort.lua")[0])
  end

  on_cpu "with_numpy.py shares in both directions", signatures: false do
    assert_equal <<~TEXT, python("numpy", "#{EXAMPLES}/python/with_numpy.py")
      Curium sums NumPy's column: 5.0
      NumPy sees Curium's write: [[0.0, 10.0, 2.0], [3.0, 40.0, 5.0]]
      NumPy holds Curium's result: [101.0, 1601.0]
    TEXT
  end

  on_gpu "with_torch.py shares in both directions", signatures: false do
    assert_equal <<~TEXT, python("torch", "#{EXAMPLES}/python/with_torch.py")
      PyTorch sums Curium's result: 1000000000000.0
      They share one address: True
    TEXT
  end

  on_cpu("NumPy and Curium exchange every type and layout", signatures: false) { python("numpy", PEERS, "WithNumPy") }
  on_gpu("PyTorch and Curium exchange every type and layout", signatures: false) { python("torch", PEERS, "WithTorch") }
  on_gpu("CuPy and Curium exchange every type and layout", signatures: false) { python("cupy", PEERS, "WithCuPy") }

  private

  # Debian's NumPy belongs to the system's Python, which may not be the first on PATH.
  def python(package, *arguments)
    probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('#{package}'))"
    interpreter = %w[python3 /usr/bin/python3].find { system(_1, "-c", probe) }
    skip "Python has no #{package}" if interpreter.nil? && package != "numpy"

    refute_nil interpreter, "Python has no NumPy"
    path = ["#{EXAMPLES}/python", *ENV.fetch("PYTHONPATH", nil)].join(":")
    run!(interpreter, "-B", *arguments, env: { "PYTHONPATH" => path })
  end
end
