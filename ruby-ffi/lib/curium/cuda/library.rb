# frozen_string_literal: true

require_relative "function"
require_relative "table"
require_relative "types"

module Curium
  module RawCalls
    # What stands behind one of the modules: the functions, types and constants of its table.
    class Library
      MODULES = %i[Runtime Driver CuBLAS CuSparse CuSolver CuRand CuFFT NVRTC CUPTI NCCL].freeze

      @all = {}

      def self.[](name) = @all[name] ||= new(name)

      # @return [Symbol] the module's name
      attr_reader :name

      attr_reader :table

      def initialize(name)
        @name = name
        @table = Table.new(name.name.downcase)
        @types = {}
        @functions = {}
      end

      # Gives a module every name of the table. It may then be called, or included.
      def fill(target)
        target.extend(target.include(first_calls(target)))
        [*constants, *types].each do |name, value|
          name.match?(/\A[A-Z]/) ? target.const_set(name, value) : target.define_method(name) { value }
        end
      end

      # @return [Function]
      def function(name) = @functions[name] ||= Function.new(self, name)

      # @param spelling [String] as the tables have it
      # @return [Types::Type]
      def type(spelling) = Types.derive(spelling, self) || search { _1.own_type(spelling) }

      # @return [Integer, Float, FFI::Pointer, nil] the value of a macro or an enumerator, of this library or another
      def constant(name) = search { _1.constants[name] }

      # @return [Types::Enum]
      def status = @status ||= type(table.names("status").first)

      # @return [Symbol, nil] the function that gives a status's text
      def describer = table.cells("status", status.name).first&.to_sym

      protected

      def own_type(name) = @types[name] ||= Types.declared(name, self)

      def constants
        @constants ||= table.names("constant").to_h { [_1.to_sym, Types.literal(*table.cells("constant", _1))] }
                            .merge(*table.names("enum").map { own_type(_1).values })
      end

      private

      def search(&) = [name, *MODULES].lazy.filter_map { yield Library[_1] }.first

      # A struct or a union is a class, and an enum is a Hash of its values.
      def types
        names = %w[struct union enum].flat_map { table.every_name(_1) }.grep_v(/\./)
        names.to_h { [_1.to_sym, own_type(table.resolve(_1)).public_form] }
      end

      # Methods that attach their function, which then hides them.
      def first_calls(target)
        library = self
        table.every_name("function").map(&:to_sym).each_with_object(Module.new) do |name, stubs|
          stubs.define_method(name) do |*values|
            method = library.function(name).to_method
            target.define_method(name, method) unless target.method_defined?(name, false)
            method.bind_call(self, *values)
          end
        end
      end
    end
  end
end
