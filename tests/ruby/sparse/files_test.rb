# frozen_string_literal: true

require "zlib"
require_relative "../support/sparse_test_case"

class SparseFilesTest < SparseTestCase
  GENERAL = "%%MatrixMarket matrix coordinate real general\n"

  def setup = @folder = Dir.mktmpdir
  def teardown = FileUtils.remove_entry(@folder)

  on_each_device "SciPy reads what is saved, and so does Curium, to the bit" do
    VALUE_TYPES.product([["a.mtx", false], ["a.npz", false], ["a.npz", true]]) do |type, (name, compress)|
      matrix = Sparse.cast(holey(type, 4, 6) / 3).save(path = "#{@folder}/#{name}", compress:)
      reader = name.end_with?("npz") ? "sparse.load_npz" : "io.mmread"

      assert_as_numpy "scipy.#{reader}(path).toarray()", matrix.to_dense, path:, tolerance: 0
      assert_equal matrix, Sparse.load(path)
    end
    %w[mtx npz].each { assert_sparse DFloat.zeros(2, 3), Sparse.load(saved(Sparse.cast(DFloat.zeros(2, 3)), _1)) }
    assert_error(ArgumentError, /ends in .mtx or .npz/) { Sparse.eye(1).save("#{@folder}/a.txt") }
  end

  on_each_device "each of SciPy's formats loads" do
    %w[tocsr() tocsc() tocoo() todia() tobsr((2,3))].product([DFloat, SComplex, Int16]) do |format, type|
      a = holey(type, 4, 6)
      numpy("scipy.sparse.save_npz(path, scipy.sparse.csr_matrix(a).#{format}) or 0", { a:, path: "#{@folder}/a.npz" })

      assert_equal a.to_a, Sparse.load("#{@folder}/a.npz").to_dense.to_a, format
    end
  end

  on_each_device "each kind of Matrix Market file loads" do
    real = holey(DFloat, 4, 4)
    complex = holey(DComplex, 4, 4)
    { "general" => holey(Int32, 3, 5), "symmetric" => real + real.transpose, "skew-symmetric" => real - real.transpose,
      "hermitian" => complex + complex.transpose.conj }.each do |symmetry, a|
      %w[a scipy.sparse.coo_matrix(a)].each do |form|
        numpy("scipy.io.mmwrite(path, #{form}, symmetry=symmetry) or 0", { a:, symmetry:, path: "#{@folder}/a.mtx" })

        assert_equal a.to_a, Sparse.load("#{@folder}/a.mtx").to_dense.to_a, "#{symmetry} #{form}"
      end
    end
    assert_sparse DFloat[[0, 1], [1, 1]], loaded("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2")
  end

  on_each_device "a file as people save it reads as a clean one" do
    clean = "#{GENERAL}% caf\xE9\n2 2 2\n1 2 1500\n2 1 -2\n".b

    [clean, "\xEF\xBB\xBF".b + clean, clean.gsub("\n", "\r\n"), clean.tr("\n", "\r"), clean.upcase, clean.chomp,
     clean.gsub("\n", " \n\n"), clean.tr(" ", "\t"), clean.sub("1500", "+1.5D+03"), "\n#{clean}% end\n"].each do |text|
      assert_sparse DFloat[[0, 1500], [-2, 0]], loaded(text)
    end
  end

  on_each_device "a damaged file is refused with its cause", signatures: false do
    { "" => /empty/, "1 2 3" => /neither a .npz file nor Matrix Market/, Zlib.gzip(GENERAL) => /gzip/,
      GENERAL.encode("UTF-16") => /UTF-16/, GENERAL => /before its sizes/, GENERAL.sub("real", "x") => /line 1: .*"x"/,
      "#{GENERAL}2 2 2\n1 1 1" => /declares 2 entries, but has 1/, "#{GENERAL}2 2 #{2**50}" => /cannot hold/,
      "#{GENERAL}2 2 1\n0 1 1" => /line 3: expected a row from 1 to 2, not "0"/, "#{GENERAL}-1 2 0" => /of rows/,
      "#{GENERAL}2 2 1\n1 1 1,5" => /line 3: .*number.*"1,5"/, "#{GENERAL}2 2 1\n1 1 1 2" => /end of the line/,
      "#{GENERAL}2 2 0\n1 1 1" => /more entries/, "#{GENERAL}#{2**40} #{2**40} 0" => /2\^63/,
      "%" * (2**21) => /line 1 is longer/ }.each do |text, cause|
      assert_error(FileError, /\Acannot load .*#{cause}/) { loaded(text) }
    end
  end

  on_each_device "so is an archive that lies" do
    path = "#{@folder}/a.npz"
    { "indices=[7]" => /column 7 is out of range/, "indptr=[0, 2]" => /indptr must rise/, "shape=[1]" => /its shape/,
      "format=b'lil'" => /its format is "lil"/, "format=1" => /not a short text/ }.each do |lie, cause|
      arrays = "dict(format='csr', shape=[1, 2], data=[1.0], indices=[0], indptr=[0, 1]) | dict(#{lie})"
      numpy("np.savez(path, **(#{arrays})) or 0", { path: })

      assert_error(FileError, cause) { Sparse.load(path) }
    end
    Curium.save(path, a: DFloat[1])

    assert_error(FileError, /save_npz did not write it/) { Sparse.load(path) }
  end

  private

  def saved(matrix, extension) = "#{@folder}/a.#{extension}".tap { matrix.save(_1) }
  def loaded(text) = Sparse.load("#{@folder}/b.mtx".tap { File.binwrite(_1, text) })
end
