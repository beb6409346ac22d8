# frozen_string_literal: true

require "zlib"
require_relative "../support/file_test_case"

class NpzTest < FileTestCase
  FILE = "arrays.npz"
  DEFLATE = 8

  # A zip archive, whose members may lie about their :size, :packed_size, :crc, :method, :flags or :offset.
  def zip(members)
    body = "".b
    directory = members.map do |name, data, lies|
      packed = lies&.[](:method) == DEFLATE ? Zlib::Deflate.new(6, -15).deflate(data, Zlib::FINISH) : data
      told = { flags: 0, method: 0, crc: Zlib.crc32(data), packed_size: packed.size, size: data.size, offset: body.size,
               **lies.to_h }
      fields = [20, *told.values_at(:flags, :method), 0, *told.values_at(:crc, :packed_size, :size), name.size, 0]
      body << ["PK\3\4", *fields, name, packed].pack("a*v3V4v2a*a*")
      ["PK\1\2", 20, *fields, told[:offset], name].pack("a*v4V4v2x10Va*")
    end.join
    [body, directory, "PK\5\6", members.size, members.size, directory.size, body.size].pack("a*a*a*x4v2V2x2")
  end

  def bytes_npy(count, data = "\7" * count) = npy(header("|u1", "(#{count},)"), data)

  def python(program)
    output, status = Open3.capture2e("/usr/bin/python3", "-c", "import numpy, zipfile\n#{program}", chdir: @folder)

    assert_predicate status, :success?, output
    output
  end

  on_cpu "NumPy reads each type, stored and compressed, and what it writes back is the same" do
    arrays = (TYPES - [BFloat]).to_h { [_1.name, _1[[1, 0, 1], [0, 0, 1]]] }
    Curium.save(@folder / "0.npz", arrays)
    Curium.save(@folder / "8.npz", arrays, compress: true)
    python(<<~PYTHON)
      for method, save in (0, numpy.savez), (8, numpy.savez_compressed):
          assert {member.compress_type for member in zipfile.ZipFile(f"{method}.npz").infolist()} == {method}
          arrays = dict(numpy.load(f"{method}.npz"))
          assert all(array.tolist() == [[1, 0, 1], [0, 0, 1]] for array in arrays.values())
          save(f"back{method}.npz", **{name: numpy.asfortranarray(array) for name, array in arrays.items()})
      zipfile.ZIP64_LIMIT = zipfile.ZIP_FILECOUNT_LIMIT = 1
      numpy.savez("back64.npz", **arrays)
    PYTHON

    assert_includes (@folder / "back64.npz").binread, "PK\6\6"
    %w[0 8 64].each { assert_arrays arrays, Curium.load(@folder / "back#{_1}.npz") }
  end

  on_each_device "a member that Curium has no type for is named, and the others can be read" do
    bytes = zip([["data.npy", bytes_npy(1)], ["format.npy", npy(header("|S3", "()"), "csr")], ["folder/", ""],
                 ["notes.txt", "some notes"]])

    assert_refused(/array "format": Curium has no type for NumPy's '\|S3' \(text\)/, bytes)
    assert_refused(/to load the others, pass except: \["format", "notes.txt"\]\z/, bytes)
    assert_error(FileError, /array "notes.txt": it is not a .npy file/) { Curium.load(@path, except: :format) }
    assert_equal %w[data format notes.txt], Curium.load_names(@path)
    assert_arrays({ data: UInt8[7] }, Curium.load(@path, only: :data))
  end

  on_each_device "a member that expands past what it declares, or stops short of it, is refused" do
    size = bytes_npy(1000).size
    { /expands past the #{size} bytes/ => 1_000_000, /ends before the #{size} bytes/ => 999 }.each do |message, count|
      member = ["a.npy", bytes_npy(1000, "\0" * count), { method: DEFLATE, size: }]

      assert_error(FileError, message) { load_bytes(zip([member])) }
    end
  end

  on_each_device "a size that the archive cannot hold is refused before any allocation" do
    data = bytes_npy(10**9, "")
    size = data.size + (10**9)

    [0, DEFLATE].each { assert_refused(/declares #{size} bytes, more/, zip([["a.npy", data, { method: _1, size: }]])) }
    assert_refused(/more bytes than the file has/, zip([["a.npy", data, { size:, packed_size: size }]]))
    assert_refused(/"a": it is truncated: .* takes 1000000000 bytes, but 0 follow/, zip([["a.npy", data]]))
  end

  on_each_device "members that share their bytes are refused" do
    data = bytes_npy(1000)
    twin = ["b.npy", "", { offset: 0, size: data.size, packed_size: data.size, crc: Zlib.crc32(data) }]

    assert_refused(/members overlap/, zip([["a.npy", data], twin]))
  end

  on_each_device "a damaged archive is refused" do
    bytes = zip([["a.npy", bytes_npy(2)]])

    (1...bytes.size).each { assert_refused(/truncated/, bytes[0, _1]) }
    assert_error(FileError, /"a": it is damaged .*CRC error/) { load_bytes(bytes.sub("\7\7", "\7\6")) }
    assert_refused(/two arrays named "a"/, zip([["a.npy", bytes_npy(1)], ["a", bytes_npy(1)]]))
  end

  on_each_device "an archive of another kind is named" do
    assert_refused(/PyTorch pickle/, zip([["model/data.pkl", "\x80\x02".b]]))
    assert_refused(/encrypted/, zip([["a.npy", bytes_npy(1), { flags: 1 }]]))
    assert_refused(/method 14; only Deflate/, zip([["a.npy", bytes_npy(1), { method: 14 }]]))
  end

  on_each_device "what the format cannot hold is refused" do
    assert_error(TypeError, /array "h": NumPy has no BFloat/) { Curium.save(@path, h: BFloat[1]) }
    assert_error(ArgumentError, /no metadata/) { Curium.save(@path, a: Int8[1], metadata: { a: "b" }) }
    assert_error(FileError, /too long a name/) { Curium.save(@path, "a" * 65_532 => Int8[1]) }
    assert_empty @folder.children
  end
end
