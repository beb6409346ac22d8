# frozen_string_literal: true

module Curium
  # The values that a {Translator} has in place of Ruby's objects. Each but a union has a +kind+, and those of one kind
  # can share registers where paths meet.
  module Kernels
    # An object that is the same at every point and call. An Integer that is not +firm+ is a literal, and so takes the
    # type of the other operand.
    Known = Struct.new(:object, :firm) do
      def kind
        case object
        when Integer then :integer
        when Float then :float
        when true, false then :boolean
        else self
        end
      end

      def inexact = nil

      # 1 is not 1.0, nor 0.0 -0.0, and NaN is itself.
      def ==(other)
        return false unless other.is_a?(Known) && firm == other.firm
        return object.eql?(other.object) unless object.is_a?(Float) && other.object.is_a?(Float)

        [object].pack("G") == [other.object].pack("G")
      end
    end

    # A register. Its type is one of {Types}. {Margins} has the meaning of +inexact+, which is true or nil.
    Variable = Struct.new(:number, :type, :inexact) do
      def kind = Types.kind_of(type)
    end

    # A Complex, a Range, an Enumerator, or an Array that is never changed. +detail+ tells apart those that cannot
    # meet, and +site+ is where an Array was made.
    Composite = Struct.new(:form, :parts, :detail, :site) do
      def kind = [form, parts.size, detail]

      def with(others) = Composite.new(form, others, detail, site)
    end

    # One of several values of different kinds. +tag+ has the position of the one that a point holds.
    Union = Struct.new(:tag, :cases)

    # For the values that are their own kind, and equal only to themselves.
    module Unique
      def kind = self

      def ==(other) = equal?(other)
    end

    # An Array in a point's own memory. +element+ is a template of +merge+, with a variable for each of +memories+.
    # +birth+ is the number of the basic block that made it.
    LocalArray = Struct.new(:merge, :element, :memories, :capacity, :site, :birth) { prepend Unique }

    # A block or a lambda. +outer+ is a Frame, or for a captured Proc, the Reading of that.
    Closure = Struct.new(:bytecode, :outer, :is_lambda, :birth, :break_exit) { prepend Unique }

    # An NArray that the block indexes.
    GivenArray = Struct.new(:memory, :reading) { prepend Unique }

    # Any other object that the block can see.
    Captured = Struct.new(:reading, :object) { prepend Unique }

    # What a loop's earlier iteration has made, and its next would replace.
    STALE = Known.new(Object.new.freeze).freeze
    NOTHING = Known.new(nil).freeze
  end
end
