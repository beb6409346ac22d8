# frozen_string_literal: true

require_relative "../support/file_test_case"

class NpyTest < FileTestCase
  FILE = "array.npy"
  CODES = {
    Bit => "|b1", Int8 => "|i1", Int16 => "<i2", Int32 => "<i4", Int64 => "<i8", UInt8 => "|u1", UInt16 => "<u2",
    UInt32 => "<u4", UInt64 => "<u8", HFloat => "<f2", SFloat => "<f4", DFloat => "<f8", SComplex => "<c8",
    DComplex => "<c16"
  }.freeze

  on_each_device "each type is written as NumPy writes it, and read back" do
    CODES.each do |type, code|
      array = type[[1, 0, 1], [0, 0, 1]].transpose
      data = (type == Bit ? UInt8.cast(array) : array).to_binary

      assert_same array, array.save(@path)
      assert_equal npy("#{header(code, '(3, 2)').chomp.ljust(117)}\n", data), @path.binread
      assert_array type, array.to_a, Curium.load(@path.to_s)
    end
  end

  on_each_device "every rank is written, and so is an empty array" do
    { [] => "()", [2] => "(2,)", [0, 3] => "(0, 3)", [1] * 32 => "(#{'1, ' * 31}1)" }.each do |shape, tuple|
      SFloat.ones(shape).save(@path)

      assert_includes @path.binread, "'shape': #{tuple}, }"
      assert_equal 0, (@path.binread.index("\n") + 1) % 64
      assert_equal shape, Curium.load(@path).shape
    end
  end

  on_each_device "an array of several pieces arrives whole" do
    array = Int32.new(1500, 1000).seq
    [array, array.transpose, array[1.., true]].each do |part|
      part.save(@path)

      assert_equal part.to_binary.hash, Curium.load(@path).to_binary.hash
    end
  end

  on_each_device "either byte order, either axis order and every format are read" do
    assert_array Int32, [1, -2], load_bytes(npy(header(">i4", "(2,)"), [1, -2].pack("l>*")))
    assert_array SComplex, [Complex(1.0, 2.0)], load_bytes(npy(header(">c8", "(1,)"), [1, 2].pack("g*")))
    assert_array Bit, [0, 1, 1], load_bytes(npy(header("|b1", "(3,)"), "\0\1\7"))
    [2, 3].each { assert_array UInt8, [7], load_bytes(npy(header("|u1", "(1,)"), "\7", major: _1)) }
    columns = load_bytes(npy(header("|i1", "(2, 1, 3)", fortran: "True"), [0, 3, 1, 4, 2, 5].pack("c*")))

    assert_array Int8, [[[0, 1, 2]], [[3, 4, 5]]], columns
    assert_predicate columns, :contiguous?
  end

  on_each_device "the headers of other writers are read" do
    assert_array UInt8, [[1, 2]], load_bytes(npy(%({"shape":(1L,2L) ,"descr":"u1","fortran_order":False}), "\1\2"))
  end

  on_each_device "a type that Curium lacks is named" do
    assert_refused(/'<U2' \(text\)/, npy(header("<U2", "(1,)"), "\0" * 8))
    assert_refused(/'\|O' \(Python objects\)/, npy(header("|O", "(1,)")))
    assert_refused(/'<f16'/, npy(header("<f16", "(0,)")))
    assert_refused(/record types, such as \[\('x', '<i4'\)\];/, npy("{'descr': [('x', '<i4')], 'shape': (0,)}"))
  end

  on_each_device "a file cut anywhere is refused" do
    bytes = npy(header("<i2", "(2,)"), "abcd")

    (1...bytes.size).each { assert_refused(/truncated/, bytes[0, _1]) }
    assert_refused(/empty/, "")
  end

  on_each_device "a header that lies is refused" do
    assert_refused(/takes 8000000000000 bytes, but 8 follow/, npy(header("<f8", "(1000000, 1000000)"), "\0" * 8))
    assert_refused(/too long.* takes 1 bytes, but 2 follow/, npy(header("|u1", "(1,)"), "ab"))
    assert_refused(/too large/, npy(header("<f8", "(4294967296, 4294967296)")))
    assert_refused(/fits in 64 bits/, npy(header("<f8", "(#{2**64},)")))
    assert_refused(/negative/, npy(header("<f8", "(-1, -1)"), "\0" * 8))
    assert_refused(/33 axes/, npy(header("|u1", "(#{'1,' * 33})"), "a"))
    assert_refused(/claims 4294967295 bytes; the limit is 65535/, "\x93NUMPY\2\0\xff\xff\xff\xff")
  end

  on_each_device "a damaged header is refused" do
    assert_refused(/not a .npy file/, "1,2,3\n4,5,6\n")
    assert_refused(/\.npz/, "PK\3\4 and so on")
    assert_refused(/format is 4.0/, npy("{}", major: 4))
    assert_refused(/has no 'shape'/, npy("{'descr': '<f8', 'fortran_order': False}"))
    assert_refused(/repeated key, 'shape'/, npy("{'shape': (), 'shape': ()}"))
    assert_refused(/expected True or False at "0, 'shape'/, npy(header("<f8", "()", fortran: "0")))
    assert_refused(/expected a string at its end/, npy("{'shape': (1,), "))
    assert_refused(/expected nothing more at "\?"/, npy("#{header('<f8', '(0,)')}\0"))
  end

  on_each_device "a path that is no regular file is refused" do
    File.mkfifo(@path)

    assert_error(FileError, /not a regular file/) { Curium.load(@path) }
    assert_error(FileError, /not a regular file/) { Int8[1].save(@path) }
    assert_error(FileError, /directory/) { Int8[1].save(@folder) }
    assert_error(FileError, /cannot load ".*none": No such file/) { Curium.load(@folder / "none") }
    assert_error(FileError, /cannot save ".*": No such file/) { Int8[1].save(@folder / "none" / "a.npy") }
    assert_error(ArgumentError, /null byte/) { Int8[1].save("#{@path}\0") }
  end

  on_each_device "a failed save leaves the old file, and no other", signatures: false do
    @path.write("old")

    assert_error(TypeError, /NumPy has no BFloat; cast to SFloat/) { BFloat[1].save(@path) }
    assert_error(UnallocatedError, /unallocated/) { DFloat.new(2).save(@path) }
    assert_match(/cannot save .*File too large/, output_of(<<~RUBY))
      array = DFloat.ones(10_000).evaluate
      trap("XFSZ", "IGNORE")
      Process.setrlimit(:FSIZE, 1000)
      begin array.save(#{@path.to_s.dump}); rescue FileError; puts $!.message; end
    RUBY
    assert_equal ["old", [@path]], [@path.read, @folder.children]
  end

  on_each_device "saving follows a link, and keeps the file's permissions" do
    @path.write("old", perm: 0o600)
    (link = @folder / "link.npy").make_symlink(@path)
    Int8[1].save(link)

    assert_predicate link, :symlink?
    assert_equal 0o600, @path.stat.mode & 0o777
    assert_array Int8, [1], Curium.load(@path)
  end

  on_each_device "a link to a file that is yet to be made is written through" do
    Dir.mktmpdir do |folder|
      File.symlink("second", "#{folder}/first")
      File.symlink("target.npy", "#{folder}/second")
      Int32[1].save("#{folder}/first")

      assert_equal [true, [1]], [File.symlink?("#{folder}/first"), Curium.load("#{folder}/target.npy").to_a]
      File.symlink("absent/../loop", "#{folder}/loop")
      assert_error(FileError, /symbolic links/) { Int32[1].save("#{folder}/loop") }
    end
  end
end
