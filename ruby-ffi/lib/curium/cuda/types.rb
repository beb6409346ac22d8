# frozen_string_literal: true

require_relative "types/type"
require_relative "types/numbers"
require_relative "types/enum"
require_relative "types/address"
require_relative "types/arguments"
require_relative "types/handle"
require_relative "types/list"
require_relative "types/record"

module Curium
  module RawCalls
    # C's types, and how Ruby's values become theirs.
    module Types
      INTEGERS = [8, 16, 32, 64].flat_map do |bits|
        [["int#{bits}", Integral.new("int#{bits}", bits, signed: true)],
         ["uint#{bits}", Integral.new("uint#{bits}", bits, signed: false)]]
      end.to_h.freeze

      BUILT_IN = {
        **INTEGERS,
        "char" => Integral.new("char", 8, signed: true), "byte" => Integral.new("byte", 8, signed: false),
        "size_t" => Integral.new("size_t", 64, signed: false),
        "cufftHandle" => Plan.new("cufftHandle", 32, signed: true),
        "half" => Half.new("half", HFloat), "bfloat16" => Half.new("bfloat16", BFloat),
        "float" => Real.new("float", SFloat), "double" => Real.new("double", DFloat),
        "bool" => Bool.new("bool", :bool), "void" => Type.new("void", :void)
      }.freeze

      # For the values of the enums that give a <tt>void*</tt> its type.
      ELEMENTS = {
        CUDA_R_16F: "half", CUDA_R_16BF: "bfloat16", CUDA_R_32F: "float", CUDA_R_64F: "double",
        CUDA_C_32F: "float2", CUDA_C_64F: "double2",
        ncclFloat16: "half", ncclBfloat16: "bfloat16", ncclFloat32: "float", ncclFloat64: "double",
        CUSPARSE_INDEX_16U: "uint16", CUSPARSE_INDEX_32I: "int32", CUSPARSE_INDEX_64I: "int64",
        **[8, 16, 32, 64].flat_map do |bits|
          { "CUDA_R_#{bits}I": "int#{bits}", "CUDA_R_#{bits}U": "uint#{bits}",
            "ncclInt#{bits}": "int#{bits}", "ncclUint#{bits}": "uint#{bits}" }.to_a
        end.to_h
      }.freeze

      # The scalars of cuBLAS's compute types: for a real product, and last for a complex one.
      SCALES = { /COMPUTE_16F/ => %w[half], /COMPUTE_32F/ => %w[float float2], /COMPUTE_64F/ => %w[double double2],
                 /COMPUTE_32I/ => %w[int32] }.freeze

      class << self
        # @return [Type, nil] a type that needs no row in a table
        def derive(spelling, library)
          case spelling
          when /\A(.+?)( const)?\*\z/
            Address.new(spelling, library, Regexp.last_match(1), const: spelling.end_with?(" const*"))
          when /\A(.+)\[(\d+)\]\z/ then List.new(library.type(Regexp.last_match(1)), Regexp.last_match(2).to_i)
          when /\ACUdeviceptr( const)?\z/ then DeviceAddress.new(spelling, library, const: spelling.end_with?("const"))
          when "callback" then Handle.new(spelling)
          when "arguments" then Arguments.new("void**", library)
          else BUILT_IN[spelling]
          end
        end

        # @return [Type, nil] a type of the library's own table
        def declared(name, library)
          if (cells = library.table.cells("enum", name)) then Enum.new(name, library, cells)
          elsif (cells = library.table.cells("handle", name)) then Handle.new(name, carries: cells.any?)
          elsif (cells = library.table.cells("struct", name)) then Record.new(name, library, FFI::Struct, cells)
          elsif (cells = library.table.cells("union", name)) then Record.new(name, library, FFI::Union, cells)
          end
        end

        # The value of a constant's row.
        def literal(kind, text)
          case kind
          when "integer" then Integer(text)
          when "float" then Float(text)
          when "pointer" then FFI::Pointer.new(Integer(text))
          else text.freeze
          end
        end

        # @param data_type [Symbol, Integer] such as +:CUDA_R_32F+
        # @yield for a compute type, to ask whether the product is complex
        # @return [Type, nil] nil if no array or number has such elements
        def element(data_type, library)
          spelling = ELEMENTS.fetch(data_type) do
            _, scalars = SCALES.find { |names, _| names.match?(data_type.to_s) }
            scalars&.fetch(yield ? -1 : 0)
          end
          library.type(spelling) if spelling
        end
      end
    end
  end
end
