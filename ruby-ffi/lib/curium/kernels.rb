# frozen_string_literal: true

# Kernels that are written in Ruby.
module Curium
  # What is behind {Curium.kernel}, {Curium.parallel} and +map+.
  module Kernels
    # Ruby is done with a smaller array sooner than a block is translated.
    LEAST_MAPPED_SIZE = 16_384

    # By its message, the class of each failure of a kernel that the library has no status for.
    ERRORS = {} # rubocop:disable Style/MutableConstant -- it grows with the lines that are compiled

    autoload :Mapping, "#{__dir__}/kernels/mapping"
    autoload :Variant, "#{__dir__}/kernels/variant"

    class << self
      # @return [NArray, nil] nil if Ruby must run the block
      def map(array, block)
        return if array.size < LEAST_MAPPED_SIZE || Compiling.active? || !RubyVM::InstructionSequence.of(block)

        Parts.load(:kernel)
        Mapping.new(array, block).result
      end

      def check_block(name, block)
        raise ArgumentError, "Curium.#{name} needs a block" unless block
        return if RubyVM::InstructionSequence.of(block)

        raise CompileError, "Curium.#{name} needs a block that is written in Ruby; wrap a method or a Symbol in one"
      end

      # A block would take nil for what is missing, and drop the rest.
      def check_count(name, block, count)
        kinds = block.parameters.map(&:first)
        most = kinds.count { _1 in :req | :opt }
        least = block.arity.negative? ? -block.arity - 1 : block.arity
        return if count.between?(least, most) || kinds.include?(:rest)

        raise ArgumentError, "#{name}: the block takes #{most} arguments, not #{count}"
      end
    end
  end
  private_constant :Kernels

  autoload :KernelFunction, "#{__dir__}/kernel_function"

  # Gives a function that runs the block for each element of its arguments, on their device. Its results are pending,
  # and fuse as an operator's do. The block is in a subset of Ruby, which docs/ruby-kernels.md describes.
  # @example
  #   steps = Curium.kernel { |n| count = 0; (n = n.even? ? n / 2 : 3 * n + 1; count += 1) while n > 1; count }
  #   steps.call(Int64.new(1_000_000).seq(1))
  # @return [KernelFunction]
  def self.kernel(&block)
    Kernels.check_block(:kernel, block)
    Parts.load(:kernel)
    KernelFunction.__send__(:new, block)
  end

  # Runs the block once at each index of a shape, in no order, on the device of the arrays that it captures. It reads
  # and writes their elements, and may call their +atomic_add+, +atomic_min+, +atomic_max+ and
  # +atomic_compare_exchange+.
  # @example
  #   Curium.parallel(rows, columns) { |i, j| out[i, j] = a[i, j] - a[i, 0] }
  # @param shape [Array<Integer>] the lengths, as arguments or as one Array
  # @raise [CompileError] for what is outside the subset
  # @raise [IndexError] for an index outside an array, here or at the next wait
  # @return [nil]
  def self.parallel(*shape, &block)
    Kernels.check_block(:parallel, block)
    shape = shape.flatten(1).each { raise TypeError, "parallel: #{Shown[_1]} is no length" unless _1.is_a?(Integer) }
    Kernels.check_count(:parallel, block, shape.size) unless block.arity.zero? && !block.lambda?
    Parts.load(:kernel)
    objects = [block, *shape]
    Kernels::Variant.find(Kernels::Variant.list_for(block), :parallel, objects).launcher.for_each_index(shape, objects)
    nil
  end
end
