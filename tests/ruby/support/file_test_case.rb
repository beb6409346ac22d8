# frozen_string_literal: true

require "pathname"
require_relative "../test_helper"

# Tests of one format. Each has a folder of its own, and in it @path, whose name is the class's FILE.
class FileTestCase < CuriumTest
  def setup
    @folder = Pathname(Dir.mktmpdir)
    @path = @folder / self.class::FILE
  end

  def teardown = @folder.rmtree

  def header(type, shape, fortran: "False") = "{'descr': '#{type}', 'fortran_order': #{fortran}, 'shape': #{shape}, }\n"

  def npy(header, data = "", major: 1)
    ["\x93NUMPY", major, 0, header.bytesize, header, data].pack("a*CC#{major == 1 ? 'v' : 'V'}a*a*")
  end

  def load_bytes(bytes, **options)
    @path.binwrite(bytes)
    Curium.load(@path, **options)
  end

  def assert_refused(message, bytes)
    counts = growth { assert_error(FileError, /\Acannot load "#{@path}": .*#{message}/) { load_bytes(bytes) } }

    assert_equal 0, counts[:allocated_bytes]
  end

  # Compares the names, their order, and each array's type, shape and bits.
  def assert_arrays(expected, actual)
    assert_equal(*[expected, actual].map do |arrays|
      arrays.map { |name, array| [name.to_s, array.class, array.shape, array.to_binary.hash] }
    end)
  end
end
