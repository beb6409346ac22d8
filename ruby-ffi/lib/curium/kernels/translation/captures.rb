# frozen_string_literal: true

module Curium
  module Kernels
    # What a block sees outside itself: literals, variables and +self+.
    module Captures
      # The constants that name these, or are named in them, are taken never to change.
      CORE = [Math, Float, Integer, Numeric, Complex, Array, Range, NilClass, ::Random, Kernel].freeze

      private

      def literal(object)
        case object
        when Complex then complex(*object.rect.map { literal(_1) })
        when Range then Composite.new(:range, [literal(object.begin), literal(object.end)], object.exclude_end?)
        when Array then allocate(object.map { literal(_1) })
        when Integer, Float, true, false, nil, Symbol, String, Module then Known.new(object)
        else refuse("a #{object.class}")
        end
      end

      def read(source, reader, *arguments, pinned: false)
        lift_reading(@readings.read(source, reader, *arguments, pinned:))
      rescue NameError, IndexError, ArgumentError => e
        refuse("a look-up that fails", e.message.lines.first.chomp)
      end

      def lift_reading(reading) = @lifted[reading] ||= lift(reading, @readings.object_of(reading))

      def lift(reading, object)
        case object
        when Integer, Float, TracedNumber then captured_number(reading, object)
        when true, false, nil, Symbol then Known.new(object)
        when NArray then captured_array(reading, object)
        when Proc then captured_proc(reading, object)
        when Complex, Range, Array then captured_composite(reading, object)
        else core?(object) ? Known.new(object) : Captured.new(reading, object)
        end
      end

      def core?(object) = (object in Module) && (CORE.include?(object) || object.ancestors.include?(Exception))

      def captured_number(reading, number)
        case reading.signature
        in Symbol => type then @builder.input(type, reading.index)
        in [:traced, kind]
          type = { Float => :Float, Integer => :Int64 }[kind] || refuse("a Complex that differs from call to call")
          @builder.input(type, reading.index)
        else reading.path.include?(:const_get) ? Known.new(number) : firm(Known.new(number))
        end
      end

      def captured_array(reading, array)
        refuse("an RObject", "cast it to numbers first") if array.is_a?(Methods::Objects)
        given_array(reading, *reading.signature.drop(1))
      end

      def given_array(reading, type, rank = 1)
        GivenArray.new(Builder::Memory.new(type, rank, 0, reading.index), reading)
      end

      def captured_composite(reading, object)
        part = ->(*reader) { read(reading, :__send__, *reader, pinned: reading.pinned) }
        case reading.signature
        in [:range, excludes_end] then Composite.new(:range, [part[:begin], part[:end]], excludes_end)
        in [:table, type] then given_array(reading, type)
        in [:array, size] then tuple(Array.new(size) { part[:at, _1] })
        else object.is_a?(Complex) ? complex(part[:real], part[:imag]) : Captured.new(reading, object)
        end
      end

      def captured_proc(reading, block)
        code = RubyVM::InstructionSequence.of(block) or refuse("a Proc that is not written in Ruby")
        refuse("a block that refinements apply to") if block.binding.eval("::Module.used_modules").any?
        Closure.new(Bytecode.of(code), reading, block.lambda?, 0)
      end

      def binding_of(block) = @readings.read(block, :binding)

      def captured_variable(block, name) = read(binding_of(block), :local_variable_get, name)

      def own_self = frame.home.then { _1.is_a?(Frame) ? _1.receiver : read(binding_of(_1), :receiver) }

      def field(name)
        owner = own_self
        owner.is_a?(Captured) ? read(owner.reading, :instance_variable_get, name) : refuse("an instance variable here")
      end
    end
  end
end
