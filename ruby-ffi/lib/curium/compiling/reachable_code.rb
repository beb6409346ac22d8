# frozen_string_literal: true

require "rbconfig"
require "set"

module Curium
  module Compiling
    # The user's code that a block may run, found by the names of the methods that it calls on the objects that it can
    # see. It errs towards too much.
    class ReachableCode
      FOREIGN_PATHS = [*Profiling::Origins::OWN_PATHS, RbConfig::CONFIG["rubylibprefix"]].freeze
      CLASS = Kernel.instance_method(:class)

      def self.users?(location) = location&.first&.start_with?(*FOREIGN_PATHS) == false

      # @return [Hash] as those of {Variables}
      attr_reader :assignments, :class_tests

      def initialize(analysis)
        @analysis = analysis
        @words = Set.new
        @constants = Set.new
        @globals = Set.new
        @assignments = {}
        @class_tests = {}
        @fields = {}.compare_by_identity # for each class, the instance variables that its methods name
        @homes = Set[Object]
        @scanned = {}.compare_by_identity # for each class or module, the words that have been looked up in it
      end

      def add(variables)
        @words.merge(variables.words).merge(variables.names)
        @constants.merge(variables.constants)
        @assignments = variables.assignments.merge(@assignments)
        @class_tests = variables.class_tests.merge(@class_tests)
        @globals.merge(variables.names.grep(/\A(\$|Thread\.)/))
      end

      def add_call(name) = @words << name.to_s

      # Whether it mentions a variable, a Struct's member or a Hash's key.
      def names?(name) = (name in Symbol | String) && @words.include?(name.to_s)

      # Takes in the methods of these objects that it may call.
      # @return [Array] the values of the constants that it names, and the modules whose class variables it names
      def follow(objects)
        receivers = objects.uniq { owner_of(_1) }
        count = nil
        receivers.each { scan(_1) } until count == (count = @words.size)
        @homes.merge(objects.grep(Module))
        @homes.flat_map { |home| @constants.filter_map { constant_in(home, _1) } } + homes_of_class_variables
      end

      # @return [Array<Symbol>] the instance variables that the methods of the object name
      def fields_of(object) = @fields.fetch(owner_of(object), [])

      # @return [Array<String>] the globals and fiber-local variables that it names, as Ruby source
      def globals = @globals.to_a

      private

      def owner_of(object) = (object in Module) ? object.singleton_class : CLASS.bind_call(object)

      def homes_of_class_variables
        @homes.select { |home| (home in Module) && home.class_variables.any? { names?(_1) } }
      end

      def scan(object)
        owner = owner_of(object)
        done = @scanned[owner] ||= Set.new
        (@words - done).each do |word|
          done << word
          next unless owner.method_defined?(word) || owner.private_method_defined?(word)

          method = owner.instance_method(word)
          add_method(method, owner)
          # A library's method is taken to read the variable of its name.
          next if self.class.users?(method.source_location)

          @words << "@#{word}" if Watch::INSTANCE_VARIABLES.bind_call(object).include?(:"@#{word}")
        end
      end

      def add_method(method, owner)
        return unless method && self.class.users?(method.source_location)

        variables = @analysis.variables_of(method)
        add(variables)
        is_attribute = !RubyVM::InstructionSequence.of(method)
        fields = is_attribute ? ["@#{method.original_name}"].grep(/\A@\w+\z/) : variables.names.grep(/\A@\w/)
        @words.merge(fields)
        @fields[owner] = @fields.fetch(owner, []) | fields.map(&:to_sym)
        add_homes(method.owner)
        add_method(method.super_method, owner)
      end

      # The modules in which a method of that owner may find its constants.
      def add_homes(owner)
        path = (owner.name || owner.inspect[/#<Class:([\w:]+)>/, 1]).to_s.split("::")
        path.take_while { _1.match?(/\A[[:upper:]][[:word:]]*\z/) }
            .reduce(Object) { |outer, name| constant_in(outer, name)&.tap { @homes << _1 } or break }
      end

      def constant_in(home, name)
        return unless (home in Module) && home.const_defined?(name, false) && !home.autoload?(name)

        home.const_get(name, false) if self.class.users?(home.const_source_location(name, false))
      end
    end
  end
end
