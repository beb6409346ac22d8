# frozen_string_literal: true

require_relative "../support/file_test_case"

# What .safetensors and .npz have in common.
class ArchivesTest < FileTestCase
  FILE = "arrays.safetensors"

  { "safetensors" => {}, "npz" => {}, "NPZ" => { compress: true } }.each do |extension, options|
    kind = [extension.downcase, *options.keys].join(" ")

    on_each_device "#{kind}: views, pending arrays, and arrays of any size and name come back whole" do
      large = Int32.new(1100, 1000).seq % 7
      arrays = { "a/b.npy" => large, "" => large.transpose[1.., 0..40], é: DFloat.cast(2), '"\\' => SFloat.zeros(0, 3),
                 "caf\xe9".dup.force_encoding("ISO-8859-1").to_sym => large[[2, 0], 0] > 3 }
      Curium.save(path = @folder / "a.#{extension}", arrays, **options)
      loaded = Curium.load(path)

      assert_arrays arrays.transform_keys { _1.to_s.encode("UTF-8") }, loaded
      assert_equal [Curium.device], loaded.values.map(&:device).uniq
    end

    on_each_device "#{kind}: a file may have no arrays" do
      Curium.save(path = @folder / "a.#{extension}", {}, **options)

      assert_equal [{}, [], {}], [Curium.load(path), Curium.load_names(path), Curium.load_metadata(path)]
    end

    on_each_device "#{kind}: a failed save leaves the old file, and no other", signatures: false do
      (path = @folder / "a.#{extension}").write("old")

      assert_error(ArgumentError, /use Curium.save/) { Int8[1].save(path) }
      assert_error(UnallocatedError, /unallocated/) { Curium.save(path, a: Int8[1], b: DFloat.new(2), **options) }
      assert_match(/cannot save .*File too large/, output_of(<<~RUBY))
        array = DFloat.new(100_000).rand.evaluate
        trap("XFSZ", "IGNORE")
        Process.setrlimit(:FSIZE, 1000)
        begin Curium.save(#{path.to_s.dump}, a: array, **#{options}); rescue FileError; puts $!.message; end
      RUBY
      assert_equal ["old", [path]], [path.read, @folder.children]
    end
  end

  on_each_device "the contents tell the format, whatever the name" do
    %w[a.npz a.safetensors].each do |name|
      Curium.save(@folder / name, a: Int8[1])
      (@folder / name).rename(@folder / "blob")

      assert_arrays({ a: Int8[1] }, Curium.load(@folder / "blob"))
    end
    Int8[2].save(@folder / "one.npy")
    (@folder / "one.npy").rename(@path)

    assert_array Int8, [2], Curium.load(@path)
    assert_error(FileError, /a .npy file, which has one array and no names/) { Curium.load(@path, only: "a") }
  end

  on_each_device "only the arrays that are asked for are read" do
    Curium.save(@path, "abcdefg".chars.to_h { [_1, Int8[_1.ord]] })

    assert_equal "abcdefg".chars, Curium.load_names(@path)
    assert_arrays({ c: Int8[99], a: Int8[97] }, Curium.load(@path, only: [:c, "a", "c"]))
    assert_equal %w[b c d e f g], Curium.load(@path, except: %i[a z]).keys
    assert_empty Curium.load(@path, only: [])
    assert_error(FileError, /no array named "z"; it has "a", .* "e" and 2 more\z/) { Curium.load(@path, only: :z) }
  end

  on_each_device "a file that is often found in a model's place is named" do
    assert_refused(/Git LFS pointer/, "version https://git-lfs.github.com/spec/v1\noid sha256:53aa\nsize 90868376\n")
    assert_refused(/web page/, "\n<!DOCTYPE html>\n<html>")
    assert_refused(/it is text.*"Entry not found"/, "Entry not found\n")
    assert_refused(/Python pickle/, "\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19.")
    assert_refused(/GGUF/, "GGUF\3\0\0\0\x23\1\0\0")
  end

  on_each_device "what is not a Hash of named arrays is refused", signatures: false do
    one = Int8[1]

    assert_error(ArgumentError, /ends in .safetensors or .npz, not ".*a.npy"/) { Curium.save(@folder / "a.npy", one:) }
    assert_error(ArgumentError, /two arrays are named "one"/) { Curium.save(@path, { "one" => one }, one:) }
    assert_error(ArgumentError, /not UTF-8/) { Curium.save(@path, "\xff".b => one) }
    assert_error(ArgumentError, /null character/) { Curium.save(@path, "a\0" => one) }
    assert_error(TypeError, /name 1 is no String/) { Curium.save(@path, { 1 => one }) }
    assert_error(TypeError, /:a is of class Array, not a Curium array/) { Curium.save(@path, a: [1]) }
    assert_error(TypeError, /join nested names/) { Curium.save(@path, a: { one: }) }
    assert_error(TypeError, /use array.save/) { Curium.save(@path, one) }
    assert_error(TypeError, /:step is of class Integer/) { Curium.save(@path, one:, metadata: { step: 1 }) }
    assert_error(TypeError, /in braces/) { Curium.save(@path, metadata: one) }
    assert_empty @folder.children
  end

  on_each_device "no file stays open" do
    Curium.save(@path, a: Int8[1])
    Curium.load(@path)
    assert_raises(FileError) { Curium.load(@path, only: "b") }

    assert_empty(Dir["/proc/self/fd/*"].select { File.identical?(_1, @path) })
  end
end
