# frozen_string_literal: true

module ApiDocs
  # Takes the comment above <tt>names.each { define_method(...) }</tt> for that of each method that the loop defines.
  class LoopHandler < YARD::Handlers::Ruby::Base
    handles method_call(:each), method_call(:each_value)
    namespace_only

    # @return [String] the name under which the comment is found for a method that was defined on that line
    def self.path_for(file, line) = "Loops#at_#{file.tr('^a-z', '_')}_#{line}"

    process do
      next unless statement.block && statement.comments && !statement.comments.include?("@!")

      loops = YARD::CodeObjects::ModuleObject.new(:root, "Loops")
      statement.block.line_range.each do |line|
        name = self.class.path_for(parser.file, line).delete_prefix("Loops#")
        YARD::CodeObjects::MethodObject.new(loops, name).docstring = statement.comments
      end
    end
  end
end
