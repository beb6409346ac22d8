# frozen_string_literal: true

require "tmpdir"
require_relative "../test_helper"

# The shim changes the whole process, so each test runs in a new one.
class NumoTest < CuriumTest
  def under_shim(program) = output_of(%(require "curium/numo"; #{program}))

  on_cpu "Numo names Curium's classes, with the versions that libraries check", signatures: false do
    assert_equal %(true\nCurium::FFT\ntrue\n"0.11.2"\n"0.9.1"\n3\n), under_shim(<<~RUBY)
      p %i[NArray Bit UInt8 HFloat DComplex RObject NMath Linalg].all? { Numo.const_get(_1).equal?(Curium.const_get(_1)) }
      p Numo::Pocketfft
      p DFloat[1].then { _1.to_numo.equal?(_1) }, Numo::NArray::VERSION, Numo::Linalg::VERSION
      module Numo; class NArray; def thrice = self * 3; end; end
      p Int32[1].thrice[0]
    RUBY
  end

  on_cpu "the classes go by Numo's names, and their dumps still load", signatures: false do
    assert_equal %("Numo::Bit"\n"Numo::NArray"\nnil\nNumo::Int8#shape=[1]\n[1]\n), under_shim(<<~RUBY)
      p Bit.name, NArray.to_s, Class.new(Bit).name, Marshal.load(Marshal.dump(Int8[1]))
    RUBY
  end

  on_cpu "requiring Numo succeeds, and loads nothing even if it is installed", signatures: false do
    Dir.mktmpdir do |folder|
      Dir.mkdir("#{folder}/numo")
      File.write("#{folder}/numo/narray.rb", "abort 'the real Numo was loaded'")

      assert_equal "[false]\n", under_shim(<<~RUBY)
        $LOAD_PATH.unshift(#{folder.dump})
        p %w[narray narray/alt linalg linalg/autoloader pocketfft].map { require "numo/\#{_1}" }.uniq
      RUBY
    end
  end

  on_cpu "it refuses to load after the real Numo", signatures: false do
    assert_match(/real Numo is already loaded.*\n\[:NArray\]/, output_of(<<~RUBY))
      module Numo; class NArray; end; end
      begin require "curium/numo"; rescue Curium::Error; puts $!.message; end
      p Numo.constants
    RUBY
  end

  on_cpu "a C extension that is built on Numo fails with the reason, and other failures are left", signatures: false do
    Dir.mktmpdir do |folder|
      { "trees" => "numo_cRObject", "other" => "missing" }.each do |name, symbol|
        source = "extern long #{symbol}; long Init_#{name}(void) { return #{symbol}; }"
        output, status = Open3.capture2e("cc", "-shared", "-fPIC", "-o", "#{folder}/#{name}.so", "-xc", "-",
                                         stdin_data: source)

        assert_predicate status, :success?, output
      end
      trees, other = under_shim(<<~RUBY).split("\0")
        %w[trees other].each do |name|
          require "#{folder}/\#{name}"
        rescue LoadError
          print $!.message, "\\0"
        end
      RUBY

      assert_match(/trees\.so: undefined symbol: numo_cRObject.*\n.*needs the real Numo.*to_numo\.\z/, trees)
      assert_match(/undefined symbol: missing.*\z/, other)
    end
  end

  on_each_device "Numo's dumps load, and Linalg multiplies", signatures: false do
    assert_equal "Numo::Int16\n[1, 2]\n11\n[[3.0, 4.0]]\n", under_shim(<<~'RUBY')
      array = Marshal.load("\x04\bU:\x10Numo::Int16[\ti\x06[\x06i\ai\x00I\"\t\x01\x00\x02\x00\x06:\x06EF")
      p array.class, array.to_a, Numo::Linalg.dot([3, 4], array)
      p Numo::Linalg.matmul(DFloat[[3, 4]], [[1, 0], [0, 1]]).to_a
    RUBY
  end
end
