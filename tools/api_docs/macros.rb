# frozen_string_literal: true

module ApiDocs
  # Reads <tt>operations less: %i[< lt]</tt> as a method and its aliases, which the comment above it describes.
  class OperationsHandler < YARD::Handlers::Ruby::Base
    handles method_call(:operations)
    namespace_only

    process do
      statement.parameters.first.each do |pair|
        first, *others = pair[1].source.sub(/\A%i\[(.*)\]\z/m, '\1').delete_prefix(":").split
        define(first)
        others.each { namespace.aliases[define(_1)] = first.to_sym }
      end
    end

    private

    def define(name)
      YARD::CodeObjects::MethodObject.new(namespace, name).tap { _1.docstring = statement.comments.to_s }
    end
  end
end
