# frozen_string_literal: true

require "rbs"
require "rbs/test"
require "shellwords"

# Sets up RBS's run-time checker for the gem, which has to be loaded afterwards.
module SignatureChecker
  FOLDER = File.expand_path("../../../ruby-ffi/sig", __dir__)
  NAMESPACES = %w[Curium ArrayFire Barracuda RbCUDA].freeze

  # RBS finds a class by its full name, which Ruby refuses for a private constant.
  module PrivateConstants
    def get_class(type_name)
      const_cache[type_name] ||= [*type_name.namespace.path, type_name.name].reduce(Object, :const_get)
    rescue NameError
      nil
    end
  end

  # A signature describes the calls that succeed, so a call that raises keeps its own error.
  module SuccessfulCalls
    def call(receiver, trace)
      super unless trace.method_call.exception?
    end
  end

  # RBS hooks the private methods of instances, but not those of a class or a module itself.
  module PrivateClassMethods
    def install!(owner, **)
      super
      tester, hooked = singleton_testers.fetch(owner)
      key = new_key(owner.name, "PrivateChecker")
      RBS::Test::Observer.register(key, tester)
      tester.definition.methods.slice(*owner.singleton_class.private_instance_methods(false)).each do |name, method|
        next if skip_method?(tester.definition.type_name, method) || !hooked.add?(name)

        RBS::Test::Hook.hook_singleton_method(owner, name, key:)
      end
    end
  end

  # RBS would wrap the block in one that keeps what it is given, which a compiled block or a kernel must not do.
  module UnwrappedCompile
    def hook_singleton_method(owner, name, **)
      takes_code = %i[compile grad value_and_grad custom_gradient kernel parallel].include?(name)
      super unless owner.name == "Curium" && takes_code
    end
  end

  # Keeps the two names that RBS adds for each method from the tests that list a class's methods.
  module HiddenAliases
    def setup_alias_method_chain(side, name, random:)
      super
      side.__send__(:private, *alias_names(name, random))
    end
  end

  class << self
    def install
      RBS::Test::TypeCheck.prepend(PrivateConstants)
      RBS::Test::Tester::MethodCallTester.prepend(SuccessfulCalls)
      RBS::Test::Tester.prepend(PrivateClassMethods)
      RBS::Test::Hook.singleton_class.prepend(HiddenAliases, UnwrappedCompile)
      RBS::Test::Hook::OPERATORS.update("**": "starstar", "!~": "nottilda")
      ENV.update("RBS_TEST_TARGET" => NAMESPACES.map { "#{_1}::*" }.join(","),
                 "RBS_TEST_OPT" => "-I #{FOLDER.shellescape}",
                 "RBS_TEST_LOGLEVEL" => "error", "RBS_TEST_SAMPLE_SIZE" => "8")
      require "rbs/test/setup"
    end

    # @return [Array<Module>] those of the gem, private ones too, but for those that are filled from a table
    def modules
      ObjectSpace.each_object(Module).select { NAMESPACES.include?(_1.name&.slice(/\A\w+/)) && !from_table?(_1) }
    end

    # @param kind [Symbol] +:instance+ or +:singleton+
    # @return [Array<Symbol>] the methods that the module's own signatures declare
    def declared_methods(owner, kind)
      name = TypeName("::#{owner.name}")
      return [] unless builder.env.class_decls.key?(name)

      builder.public_send(:"build_#{kind}", name).methods.select { |_, method| method.implemented_in == name }.keys
    end

    private

    # A table of C declarations stands for the signatures of these, and tests hold each table to its headers:
    # Curium's own C functions, the module of each CUDA library, and the structs inside those.
    def from_table?(owner)
      owner.is_a?(FFI::Library) || owner.name.match?(/\ACurium::CUDA::(?!Error\z)/)
    end

    def builder
      @builder ||= begin
        loader = RBS::EnvironmentLoader.new.tap { _1.add(path: Pathname(FOLDER)) }
        RBS::DefinitionBuilder.new(env: RBS::Environment.from_loader(loader).resolve_type_names)
      end
    end
  end
end

SignatureChecker.install
