# frozen_string_literal: true

module Curium
  module Compiling
    # Finds the Ruby state that a block can see: what its code names, and the objects that this leads to, nearest first.
    # Every call compares that, so it is cut off at a size.
    class StateScan
      MAX_WATCHES = 256
      MAX_VALUES = 8192
      MAX_CONTAINER = 1024
      FIRST_ROUND = 32 # objects

      # @return [Array<Watch>]
      attr_reader :watches

      # @param roots [Array] the block, and the objects that it gets as arguments
      def initialize(roots, analysis)
        @analysis = analysis
        @code = ReachableCode.new(analysis)
        @seen = {}.compare_by_identity
        @named = {}.compare_by_identity
        @watches = []
        @room = MAX_VALUES
        explore_with_code(roots)
        objects.each { watch(Watch.missing_variables_of(_1, @code.fields_of(_1))) unless _1 in NArray }
        @watches.each { |watch| watch.entries { |name, value| @named[value] = true if @code.names?(name) } }
      end

      def objects = @seen.keys

      # @return [String, nil] a line that assigns to the variable
      def assignment_to(name) = @code.assignments[name]&.then { SourceLines.at(*_1) }

      # @return [String, nil] a line that may test a value for that class
      def test_for(kind) = @code.class_tests[kind.name]&.then { SourceLines.at(*_1) }

      def include?(object) = @seen.key?(object)

      # Whether the code may read that part of what a watch holds, as far as its text shows.
      # @param name as {Watch#changes} gives
      def read?(watch, name) = (name in Symbol | String) ? @code.names?(name) : @named.key?(watch.owner)

      # @return [Array<Watch>] without the counters and logs that the code does not read
      def lasting_watches
        @watches.filter_map { |watch| watch.without(@analysis.ignored_in(watch.owner).reject { read?(watch, _1) }) }
      end

      private

      def full? = @watches.size >= MAX_WATCHES || @room < -MAX_VALUES

      # What the code names goes ahead of the rest, so that one large structure cannot use up the room.
      def explore_with_code(pending)
        globals = []
        until pending.empty? || full?
          explore(pending, (2 * @seen.size) + FIRST_ROUND)
          constants = @code.follow(objects).each { @named[_1] = true }
          fresh = @code.globals - globals
          globals.concat(fresh)
          named = constants + (fresh.empty? ? [] : watch(Watch.variables(@code, TOPLEVEL_BINDING, fresh)))
          pending = (named + pending).reject { include?(_1) }
        end
      end

      def explore(pending, most_objects)
        until pending.empty? || full? || @seen.size >= most_objects
          object = pending.shift
          next if include?(object)

          @seen[object] = true
          found = neighbours_of(object)
          pending.concat(found) if (@room -= found.size) >= 0
        end
      end

      def neighbours_of(object)
        case object
        when NArray, Numeric, Symbol, nil, true, false, IO, Thread then []
        when Array, Hash, Struct, String then watch_contents(object)
        when Proc then watch_variables(object)
        when Method then [object.receiver].tap { @code.add_call(object.name) }
        when CompiledFunction, KernelFunction then [object.__send__(:block)]
        when Module then watch_module(object)
        else watch(Watch.instance_variables_of(object))
        end
      end

      def watch_contents(container)
        return [] if container.size > MAX_CONTAINER

        contents = Watch.contents_of(container)
        watch(contents) unless container.frozen?
        container.is_a?(String) ? [] : contents.values
      end

      # A proc that was made from a method has no code of its own.
      def receiver_of(block)
        [block.binding.receiver]
      rescue ArgumentError
        []
      end

      def watch_variables(block)
        return receiver_of(block) unless RubyVM::InstructionSequence.of(block)

        variables = @analysis.variables_of(block)
        @code.add(variables)
        names = variables.names + variables.constants.map { "(#{_1} if defined?(#{_1}))" }
        return [] if names.empty?

        watch(Watch.variables(block, block.binding, names)).each { @named[_1] = true }
      end

      # A library's modules hold its caches.
      def watch_module(mod)
        name = Module.instance_method(:name).bind_call(mod)
        is_users = name.nil? || name.start_with?("#") || ReachableCode.users?(Object.const_source_location(name))
        is_users ? watch(Watch.instance_variables_of(mod)) + watch(Watch.class_variables_of(mod)) : []
      rescue NameError
        [] # its constant has been removed
      end

      def watch(watch) = watch ? (@watches << watch).last.values : []
    end
  end
end
