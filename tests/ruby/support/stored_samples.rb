# frozen_string_literal: true

require "curium"

# The arrays in data/stored. A release that writes a new format adds its folder, with the files that are new:
#
#   bin/run tests/ruby/support/stored_samples.rb tests/ruby/data/stored/VERSION
module StoredSamples
  TYPES = %w[Bit Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 HFloat BFloat SFloat DFloat SComplex DComplex].freeze

  module_function

  def all
    TYPES.to_h { [_1, of(Curium.const_get(_1))] }
         .merge("empty" => Curium::DFloat.zeros(0, 3), "no_axes" => Curium::Int32.cast(7))
  end

  def archives = { "all.safetensors" => all.except("DComplex"), "all.npz" => all.except("BFloat") }

  def of(type)
    return type[[1, 0, 0], [1, 1, 0], [0, 0, 1]] if type == Curium::Bit
    return type[[0, 1 + 2i, -0.1i], [Float::INFINITY, 3, -4.5]] if type.method_defined?(:imag)

    type[[0, 1, type::MAX], [type::MIN, *(type.method_defined?(:isnan) ? [-0.0, Float::INFINITY] : [2, 100])]]
  end

  def write(folder)
    all.each do |name, array|
      File.binwrite("#{folder}/#{name}.marshal", Marshal.dump(array))
      array.save("#{folder}/#{name}.npy") unless array.is_a?(Curium::BFloat)
    end
    archives.each { |name, arrays| Curium.save("#{folder}/#{name}", arrays) }
  end
end

StoredSamples.write(ARGV.fetch(0)) if $PROGRAM_NAME == __FILE__
