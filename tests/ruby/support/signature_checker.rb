# frozen_string_literal: true

require "rbs"
require "rbs/test"
require "shellwords"

# Sets up RBS's run-time checker for the gem, which has to be loaded afterwards.
module SignatureChecker
  FOLDER = File.expand_path("../../../ruby-ffi/sig", __dir__)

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

  class << self
    def install
      RBS::Test::TypeCheck.prepend(PrivateConstants)
      RBS::Test::Tester::MethodCallTester.prepend(SuccessfulCalls)
      RBS::Test::Hook::OPERATORS[:**] ||= "starstar"
      ENV.update("RBS_TEST_TARGET" => "Curium::*,RbCUDA::*", "RBS_TEST_OPT" => "-I #{FOLDER.shellescape}",
                 "RBS_TEST_LOGLEVEL" => "error", "RBS_TEST_SAMPLE_SIZE" => "8")
      require "rbs/test/setup"
    end

    # @return [Array<Module>] those of the gem, private ones too, but for those that are filled from a table
    def modules
      ObjectSpace.each_object(Module).select { _1.name&.match?(/\ACurium(::|\z)/) && !from_table?(_1) }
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
