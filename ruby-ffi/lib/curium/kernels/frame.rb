# frozen_string_literal: true

module Curium
  module Kernels
    # One call of a block or a method, whose code is put in place of the call.
    class Frame
      # Where paths that leave a call meet: +height+ slots are left, and then the call's value.
      Exit = Struct.new(:height, :arrivals) do
        # @return [Array<Flow::Arrival>] to which no more can be added
        def close = arrivals.tap { self.arrivals = nil }
      end

      # @return [String] "file:line", from the working folder
      def self.place(path, line)
        "#{path.dup.force_encoding(Encoding::UTF_8).scrub.delete_prefix(File.join(Dir.pwd.scrub, ''))}:#{line}"
      rescue SystemCallError
        "#{path}:#{line}" # the folder has been removed
      end

      attr_reader :bytecode, :caller, :exit, :depth, :waiting

      # A method has a +receiver+, an +owner+ and perhaps a +block+, and a block has its +closure+.
      attr_accessor :receiver, :owner, :block, :closure

      # @return [Integer] of the instruction that is running
      attr_accessor :position

      def initialize(bytecode, caller, height)
        @bytecode = bytecode
        @caller = caller
        @depth = caller ? caller.depth + 1 : 0
        @exit = Exit.new(height, [])
        @waiting = {}
        @position = 0
        @receiver = @owner = @block = @closure = nil
      end

      # @return [Frame, Reading] the scope so many levels out, or the captured block that can see it
      def outer(level)
        return self if level.zero?

        closure.outer.is_a?(Frame) ? closure.outer.outer(level - 1) : closure.outer
      end

      # @return [Frame, Reading] the method that it is written in, or the captured block
      def home
        return self unless closure

        closure.outer.is_a?(Frame) ? closure.outer.home : closure.outer
      end

      # @return [Frame, nil] the one that +return+ leaves
      def returner
        return self if closure.nil? || closure.is_lambda

        closure.outer.returner if closure.outer.is_a?(Frame)
      end

      def within?(other) = equal?(other) || caller&.within?(other) || false

      def library? = bytecode.library?

      # @return [Array] what tells this place from any other, in every translation of the kernel
      def site(at = position) = [*caller&.site, bytecode.object_id, at]

      # @return [String] the innermost of the user's lines
      def location
        return caller.location if library? && caller

        Frame.place(bytecode.path, bytecode.instructions[position].line)
      end

      # @param arrival [Flow::Arrival, nil] a path that goes on at that position
      def send_to(target, arrival) = arrival && (@waiting[target] ||= []).push(arrival)

      def take(target) = @waiting.delete(target) || []
    end
  end
end
