# frozen_string_literal: true

module ApiDocs
  # Reads <tt>operations less: %i[< lt]</tt> as the definition of a method and its aliases.
  class OperationsHandler < YARD::Handlers::Ruby::Base
    handles method_call(:operations)
    namespace_only

    process do
      statement.parameters.first.each do |pair|
        operation = pair[0].source.chomp(":")
        first, *others = pair[1].source.sub(/\A%i\[(.*)\]\z/m, '\1').delete_prefix(":").split
        define(first, operation)
        others.each { namespace.aliases[define(_1, operation)] = first.to_sym }
      end
    end

    private

    # A directive before the macro may have described the method already.
    def define(name, operation)
      method = YARD::CodeObjects::MethodObject.new(namespace, name)
      method.docstring = "Element-wise #{operation.tr('_', ' ')}.\n@return [NArray]" if method.docstring.blank?
      method
    end
  end
end
