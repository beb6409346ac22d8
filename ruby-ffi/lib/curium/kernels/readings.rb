# frozen_string_literal: true

module Curium
  module Kernels
    # One thing that a kernel takes from Ruby at each call: a method is called on an earlier reading's object, or on a
    # fixed +holder+. The code is good only while its +signature+ is the same. A +pinned+ number is part of the code.
    Reading = Struct.new(:index, :parent, :holder, :reader, :arguments, :pinned, :signature, :path) do
      prepend Unique

      # @param objects [Array] of the earlier readings
      def read(objects) = reader.bind_call(parent ? objects[parent] : holder, *arguments)

      # Whether what it has read again has the signature.
      def describes?(object) = signature == Signature.of(object, pinned)
    end

    # What a kernel's code depends on in an object.
    module Signature
      CLASS = Kernel.instance_method(:class)
      # A longer Array of numbers of one class is passed as an NArray.
      MAX_INLINE_ELEMENTS = 16

      class << self
        def of(object, pinned)
          case object
          when Float then pinned ? Known.new(object) : :Float
          when Integer then pinned || object.bit_length >= 64 ? object : :Int64
          when NArray then [:narray, type_of(object), object.ndim]
          when Proc, Method, UnboundMethod then of_code(object)
          else of_other(object)
          end
        end

        # @return [Symbol] an NArray's element type
        def type_of(array) = array.__send__(:element_type).name

        def computes_values?(object) = (object in Hash) && !object.default_proc.nil?

        private

        def of_other(object)
          case object
          when true, false, nil, Symbol, Module then [:itself, object]
          when TracedNumber then [:traced, object.__send__(:example).class]
          when Range then object.instance_of?(Range) ? [:range, object.exclude_end?] : [:object, object.class]
          when Array then of_array(object)
          else [:object, CLASS.bind_call(object), computes_values?(object)]
          end
        end

        def of_array(array)
          return [:object, array.class] unless array.instance_of?(Array) && array.singleton_methods.empty?

          (type = table_type(array)) ? [:table, type] : [:array, array.size]
        end

        def of_code(code)
          [RubyVM::InstructionSequence.of(code) || code.source_location, code.is_a?(Proc) ? code.lambda? : code.owner]
        end

        def float?(item) = (item in Float) || ((item in TracedNumber) && item.real? && !item.integer?)

        def table_type(array)
          return if array.size <= MAX_INLINE_ELEMENTS
          return :DFloat if array.all?(Float) || (Thread.current[:curium_trace] && array.all? { float?(_1) })

          :Int64 if array.all?(Integer) && array.minmax.all? { _1.bit_length < 64 }
        end
      end
    end

    # The readings of one translation. The first objects are the block and its arguments, which a call gives.
    class Readings
      READERS = {
        binding: Proc, local_variable_get: Binding, receiver: Binding, instance_variable_get: Kernel, method: Kernel,
        __send__: BasicObject, const_get: Module, const_defined?: Module, instance_method: Module
      }.to_h { |name, owner| [name, owner.instance_method(name)] }.freeze

      # @param pins [Array] the paths of the numbers that are to be part of the code
      def initialize(objects, pins)
        @objects = objects.dup
        @pins = pins
        @all = {}
        @given = objects.each_index.map { |index| Reading.new(index).tap { _1.path = [index] } }
      end

      # @return [Array<Reading>] of the block, and of each argument
      attr_reader :given

      def object_of(reading) = @objects[reading.index]

      # @param source [Reading, Module]
      # @param pinned [Boolean] as a constant is, and so its parts are
      # @return [Reading]
      def read(source, reader, *arguments, pinned: false)
        parent = source if source.is_a?(Reading)
        path = [*(parent ? parent.path : source.object_id), reader, *arguments.map(&:inspect)]
        @all[path] ||= add(Reading.new(@objects.size, parent&.index, parent ? nil : source, READERS.fetch(reader),
                                       arguments, pinned || @pins.include?(path), nil, path))
      end

      # Makes the code depend on an argument that is no NArray.
      def check(argument) = read(argument, :__send__, :itself)

      def at(index) = @all.each_value.find { _1.index == index }

      # @return [Array<Reading>] those that each call must repeat
      def to_a = @all.values

      private

      def add(reading)
        @objects << reading.read(@objects)
        reading.tap { _1.signature = _1.reader.name == :binding ? :Binding : Signature.of(@objects.last, _1.pinned) }
      end
    end
  end
end
