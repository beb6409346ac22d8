# frozen_string_literal: true

module Curium
  module Command
    # A shared library, opened only to ask it about itself.
    class Library
      # @param name [String] a path or a soname
      # @raise [LoadError] if it cannot be opened
      def initialize(name)
        @library = FFI::DynamicLibrary.open(name, FFI::DynamicLibrary::RTLD_LAZY | FFI::DynamicLibrary::RTLD_LOCAL)
      end

      # The file that the loader chose, which is known once a symbol has been looked up.
      def path
        File.foreach("/proc/self/maps", mode: "rb") do |line|
          range, *, file = line.chomp.split(" ", 6)
          return Profiling.text(file) if Range.new(*range.split("-").map(&:hex), true).cover?(@symbol.address)
        end
      end

      # @return [FFI::Pointer]
      def symbol(name) = @symbol = @library.find_symbol(name) || raise(LoadError, "it has no #{name}")

      # Calls a function whose parameters are integers and pointers.
      def call(name, *arguments, returns: :int)
        types = arguments.map { _1.is_a?(Integer) ? :long : :pointer }
        FFI::Function.new(returns, types, symbol(name)).call(*arguments)
      end

      # Makes the call that the block gives, whose arguments include the room for its result.
      # @param type [Symbol] +:int+, +:uint64+ or +:string+
      # @return [Integer, String, nil] nil if the function failed
      def result(type)
        room = FFI::MemoryPointer.new(256)
        room.public_send(:"read_#{type}") if call(*yield(room)).zero?
      end
    end
  end
end
