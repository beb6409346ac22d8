# frozen_string_literal: true

require "curium"
require "yard"
require_relative "api_docs/comments"
require_relative "api_docs/loops"
require_relative "api_docs/macros"
require_relative "api_docs/method_entry"
require_relative "api_docs/pages"

# The API reference. YARD alone would show the gem as it is written, in private modules and macros. So the names come
# from the loaded gem, as a user finds them, and only their comments from the source.
module ApiDocs
  LIB = File.expand_path("../ruby-ffi/lib", __dir__)

  { topic: "Topic", element_types: "Element types" }.each do |tag, label|
    YARD::Tags::Library.define_tag(label, tag)
    YARD::Tags::Library.visible_tags << tag
  end

  class << self
    # @return [String] the path of the first page
    def write(folder)
      YARD::Templates::Engine.generate(entries.grep(YARD::CodeObjects::NamespaceObject), options_for(folder))
      File.join(folder, "Curium.html")
    end

    # @return [Array<String>] the public modules, constants and methods that have no description
    def undescribed = entries.select { _1.docstring.empty? }.map(&:path).sort

    private

    def entries
      @entries ||= begin
        comments = Comments.new(LIB)
        YARD::Registry.clear
        Pages.new(comments).add(Curium)
        YARD::Registry.all(:module, :class, :constant, :method)
      end
    end

    def options_for(folder)
      YARD::CLI::YardocOptions.new.tap(&:reset_defaults).update(
        title: "Curium #{Curium::VERSION}", verifier: YARD::Verifier.new("true"),
        serializer: YARD::Serializers::FileSystemSerializer.new(basepath: folder)
      )
    end
  end
end
