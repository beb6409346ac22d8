# frozen_string_literal: true

module Curium
  module Kernels
    # Finds constants as Ruby does. A number that one names is part of the code, as a literal is.
    module Constants
      private

      def constant(scope, name)
        home = scope == NOTHING ? home_of(name) : (scope.object if scope in Known | Captured)
        refuse("a constant of what is no module") unless home in Module
        refuse("the undefined constant #{name}") unless home.const_defined?(name)
        value = home.const_get(name)
        core?(value) || core?(home) ? literal(value) : read(home, :const_get, name, pinned: true)
      end

      # @return [Module] in which a constant with no scope is found
      def home_of(name)
        return Object if frame.library?

        home = frame.home
        nesting = home.is_a?(Frame) ? nesting_of_method(home.owner, name) : nesting_of_block(home)
        nesting.find { defines?(_1, name) } || nesting.find { !_1.singleton_class? } || Object
      end

      # A +map+ asks at each call, since an inner module may get a constant that hides an outer one.
      def defines?(scope, name)
        @readings.read(scope, :const_defined?, name, false) if exact?
        scope.const_defined?(name, false)
      end

      def nesting_of_block(reading) = @readings.object_of(reading).binding.eval("::Module.nesting")

      # A method does not tell the modules that it is written in, so they are taken to be those of its owner's name.
      # That is wrong after <tt>class A::B</tt>, which matters only if the two ways find different constants.
      def nesting_of_method(owner, name)
        own, *outer = named = modules_in_name_of(owner)
        if own&.const_defined?(name) && !own.const_defined?(name, false)
          lexical = outer.find { _1.const_defined?(name, false) }
          is_ambiguous = lexical && !lexical.const_get(name).equal?(own.const_get(name))
          refuse("the constant #{name}, which may mean two things here", "write its full name") if is_ambiguous
        end
        [owner, *named]
      end

      # @return [Array<Module>] the innermost first
      def modules_in_name_of(owner)
        names = (owner.name || owner.inspect)[/\A(?:#<Class:)?([[:upper:]][[:word:]:]*)>?\z/, 1]&.split("::") || []
        names.each_index.map { Object.const_get(names[0.._1].join("::")) }.reverse
      end
    end
  end
end
