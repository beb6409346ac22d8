# frozen_string_literal: true

require_relative "ordering"

module Curium
  module RawCalls
    # What a call means beyond its own arguments: where its work goes, and what it tells a handle for later calls.
    class Effects
      # The traits that matter even in a call that has no arrays.
      REMEMBERED = %i[sets_stream sets_pointer_mode makes_host_generator destroys opens_group closes_group].freeze

      def self.remembered?(function) = REMEMBERED.intersect?(function.traits.keys)

      # Whether the stream of its library's handle is all that its arrays need ordering with.
      def self.by_handle?(function)
        function.parameters.first&.handle? && (function.traits.keys - [:waits]).empty? &&
          function.inputs.none? { _1.stream? || _1.carries? }
      end

      # @param natives [Hash{Parameter => Object}] what ffi is given, which is filled from the first parameter on
      def initialize(function, natives, borrowed)
        @function = function
        @natives = natives
        @borrowed = borrowed
      end

      # @return [Integer, nil] the library's handle, which comes first
      def subject = @function.parameters.first.then { identity_of(_1) if _1.handle? }

      # Orders the block's call with the arrays that it is given, and those that its descriptors or graph point to.
      # @return the block's value
      def order(&)
        check_buffers
        arrays = arrays_through(@function.inputs)
        return yield if arrays.empty?
        return Ordering.around(stream, arrays, &) unless @function.traits[:own_streams]

        Ordering.finish(arrays)
        yield
      ensure
        Ordering.close_group if @function.traits[:closes_group]
      end

      # For a call that has succeeded.
      def remember
        first, second = @function.parameters
        @function.traits.each do |trait, about|
          case trait
          when :sets_stream then Handles::STREAMS[subject] = [@natives[second], @borrowed]
          when :sets_pointer_mode then Handles.mode(subject, on_device: @natives[second] != 0)
          when :makes_host_generator then Handles::HOST_GENERATORS[identity_of(first)] = true
          when :keeps then keep_in(@function.parameter(about))
          when :destroys then Handles.forget(subject)
          when :opens_group then Ordering.open_group
          end
        end
      end

      private

      def check_buffers
        traits = @function.traits
        return if @borrowed.buffers.empty?
        return unless traits[:retains] || (traits[:retains_if_captured] && Ordering.captured?(stream))

        raise TypeError, "#{@function.name}: CUDA would use the memory after the call, when a String's copy is gone; " \
                         "pass a CPU array or an FFI::Pointer"
      end

      def arrays_through(parameters)
        return @borrowed.arrays if Handles::ARRAYS.empty?

        @borrowed.arrays + parameters.select(&:carries?).flat_map { Handles.arrays(identity_of(_1)) }
      end

      # The one that is given, that of a launch's configuration, or that of the handle.
      def stream
        given = @function.inputs.find(&:stream?)
        return @natives[given] if given

        config = @function.parameter("config")
        config && @natives[config] ? stream_in(config) : Handles::STREAMS[subject]&.first
      end

      def stream_in(config)
        field = config.type.element.fields.values.find { _1.type.name == "CUstream" }
        field&.read(@natives[config])
      end

      # Of a handle that the call was given, or that it has made.
      def identity_of(parameter)
        native = @natives.fetch(parameter)
        parameter.handle? ? parameter.type.identity(native) : native.read_pointer.address
      end

      # These arrays replace those of an earlier call that had the same pointer parameters, or the same graph node.
      def keep_in(holder)
        others = @function.parameters - [holder]
        arrays = arrays_through(others)
        return if arrays.empty?

        node = others.find { _1.type.name.start_with?("CUgraphNode") && (_1.handle? || _1.output?) }
        Handles.keep(identity_of(holder), node ? identity_of(node) : others.select(&:pointer?).map(&:name), arrays)
      end
    end
  end
end
