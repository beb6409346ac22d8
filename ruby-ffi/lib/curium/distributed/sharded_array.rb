# frozen_string_literal: true

require_relative "partition"
require_relative "sharded_elementwise"
require_relative "sharded_reductions"

module Curium
  module Distributed
    # An array whose rows are split among the ranks. It has an array's element-wise methods and reductions, +dot+ and
    # +topk+, which communicate by themselves. An ordinary array that meets it must be the same on every rank.
    class ShardedArray
      include Overriding
      include ShardedElementwise
      include ShardedReductions

      # What {#transpose} gives: the left factor of a product that sums over the rows.
      class Transposed
        def initialize(array)
          @array = array
        end

        # @return [NArray]
        def dot(other) = @array.__send__(:product, @array, other, 1)

        def inspect = "#<the transpose of a sharded array, which has only dot>"
      end
      private_constant :Transposed

      private_class_method :new

      # @return [NArray] this rank's rows
      attr_reader :local

      def initialize(partition, local)
        @partition = partition
        @local = local
      end

      # @return [Array<Integer>] the shape of the whole array
      def shape = [@partition.rows, *local.shape.drop(1)]

      # @return [Integer] the number of axes
      def ndim = local.ndim

      # @return [Integer] the number of elements on all the ranks
      def size = shape.reduce(:*)

      # @return [Device] where this rank's rows are
      def device = local.device

      # @return [Class] the type of its elements
      def dtype = local.class

      # @return [World] the ranks that share it
      def world = @partition.world

      # @return [Range<Integer>] the rows that this rank has
      def local_rows = @partition.own_rows

      # @return [NArray] the whole, on every rank
      def gather = Call.open { |call| call.array(:curium_sharded_gather, *ids_of(self)) }

      # Starts the work that computes this rank's rows.
      # @return [self]
      def evaluate = tap { local.evaluate }

      # Takes an index for each axis.
      # @return [ShardedArray, NArray, Numeric] a sharded view if the first index is +true+; for an Integer or a Range
      #   there, an ordinary copy on every rank
      def [](*indices)
        words = Indices.resolve!(indices, self)
        number_or_array(outcome(:curium_sharded_index, *ids_of(self), Values.pack(words), indices.size))
      end

      # The product, as from {NArray#dot}.
      # @return [ShardedArray, NArray, Numeric] sharded, unless the sum is over the rows
      def dot(other) = product(self, other, 0)

      # @return [#dot, self] the left factor for <tt>x.transpose.dot(y)</tt>, which has no other method
      def transpose = ndim == 1 ? self : Transposed.new(self)

      # Whether the shapes and all the elements are equal.
      def ==(other) = (other in ShardedArray | NArray) && shape == other.shape && eq(other).all?

      def inspect = "#<#{self.class} of #{dtype.name[/\w+\z/]}#{shape}, with rows #{local_rows} on this rank>"
      alias to_s inspect

      # Raises, since no rank has the whole array. Dump {#gather} or {#local} instead.
      def marshal_dump = refuse("Marshal")

      private

      attr_reader :partition

      def method_missing(name, ...) = local.respond_to?(name) ? refuse(name) : super
      def respond_to_missing?(*) = false

      def refuse(what)
        raise NArray::OperationError, "#{what} does not work on a sharded array; use `gather` for the whole, or " \
                                      "`local` for this rank's rows"
      end

      def beside(rows) = ShardedArray.__send__(:new, @partition, rows)
      def map_values = beside(yield(local))
      def as_array(value) = Curium.with_device(device) { NArray.cast(value) }
      def number_or_array(result) = result.is_a?(NArray) ? result.extract : result

      def ids_of(array)
        array.is_a?(NArray) ? [0, Handle.id_of(array)] : [array.__send__(:partition).id, Handle.id_of(array.local)]
      end

      def outcome(function, *arguments)
        Call.open do |call|
          result = Call.open { _1.array(function, *arguments, call.output) }
          call.output.read_int32.zero? ? result : beside(result)
        end
      end

      def dot_from(left) = product(left, self, 0)

      def product(left, right, transposes)
        right = as_array(right) unless right in ShardedArray | NArray
        number_or_array(outcome(:curium_sharded_dot, *ids_of(left), *ids_of(right), transposes, Methods::Dot.precision))
      end
    end
  end
end
