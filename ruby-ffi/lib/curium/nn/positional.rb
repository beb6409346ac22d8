# frozen_string_literal: true

module Curium
  module NN
    # Lets a method's keywords follow its other arguments, in their order, as Python's may.
    module Positional
      # For these, PyTorch's order ends after so many, or has arguments that Curium lacks.
      LIMITS = { attention: 1, cross_entropy: 1, embedding: 1, gelu: 0, log_softmax: 1, softmax: 1 }.freeze
      private_constant :LIMITS

      class << self
        # Defines a method here for each of the module's that has keywords. NN prepends this one.
        def allow_for(own) = own.instance_methods.each { wrap(own.instance_method(_1)) }

        # @return [Hash{Symbol => Object}] all of the keywords
        def merged(name, keys, values, keywords)
          given = keys.first(values.size).zip(values).to_h
          given.merge(keywords) { |key| raise ArgumentError, "#{name}: #{key} is given twice" }
        end

        private

        def wrap(method)
          name = method.name
          required = method.parameters.filter_map { |kind, key| key if kind == :req }
          keys = method.parameters.filter_map { |kind, key| key if kind == :key }
          keys = keys.first(LIMITS.fetch(name, keys.size))
          define(name, required, keys) unless keys.empty?
        end

        # It writes source, since a method made from a block is slower to call.
        def define(name, required, keys)
          first = required.join(", ")
          module_eval <<~RUBY, __FILE__, __LINE__ + 1
            # def linear(input, weight, *more, **keywords)
            #   return super(input, weight, **keywords) if more.empty?
            #   return super if more.size > 1
            #   super(input, weight, **Positional.merged(:linear, [:bias], more, keywords))
            # end
            def #{name}(#{first}, *more, **keywords)
              return super(#{first}, **keywords) if more.empty?
              return super if more.size > #{keys.size}
              super(#{first}, **Positional.merged(:#{name}, #{keys}, more, keywords))
            end
          RUBY
        end
      end
    end
  end
end
