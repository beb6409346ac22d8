# frozen_string_literal: true

require "yard/parser/ruby/ruby_parser"

module ApiDocs
  # Ruby parses <tt>x in Pattern</tt> as a +case+ with no keyword. YARD 0.9.28 then fails to find where that starts.
  module OneLinePatterns
    private

    def visit_event(node)
      @map.delete("case") if @map["case"] == []
      super
    end

    YARD::Parser::Ruby::RipperParser.prepend(self)
  end

  # What YARD parses from the gem's source, by the path under which each name is defined.
  class Comments
    # Ruby for kernels to inline, and the layers that imitate other gems.
    LEFT_OUT = %r{\Acurium/(kernels/library/|compat/|numo\.rb)}

    # The loaded gem knows what includes what, and YARD cannot follow <tt>NArray.include</tt> across files.
    [YARD::Handlers::Ruby::MixinHandler, YARD::Handlers::Ruby::ExtendHandler].each { _1.handlers.clear }

    # A module that is reopened keeps its last comment, so the files nearest the top are read last.
    def initialize(lib)
      files = Dir.glob("**/*.rb", base: lib).grep_v(LEFT_OUT).sort_by { [-_1.count("/"), _1] }
      Dir.chdir(lib) { YARD.parse(files, [], YARD::Logger::ERROR) }
      @objects = YARD::Registry.all.to_h { [_1.path, _1] }
    end

    # @return [YARD::CodeObjects::Base, nil]
    def [](path) = @objects[path]

    # @return [String] the comment with its tags, or nothing
    def text(path) = self[path]&.docstring&.to_raw.to_s

    # @param method [UnboundMethod]
    # @return [YARD::CodeObjects::MethodObject, nil] nil unless it has a description
    def definition_of(method)
      owner = method.owner
      prefix = owner.singleton_class? ? "#{owner.inspect[/Class:(.*)>/, 1]}." : "#{owner.name}#"
      file, line = method.source_location
      paths = ["#{prefix}#{method.name}", "#{prefix}#{method.original_name}",
               LoopHandler.path_for(file.delete_prefix("#{LIB}/"), line)]
      paths.filter_map { self[_1] }.find { !Comments.summary_of(_1.docstring).empty? }
    end

    # YARD itself gives every constructor a result, which describes nothing.
    # @return [String] the comment without its tags, or else what it says of the result
    def self.summary_of(docstring)
      return docstring.to_s unless docstring.empty?

      docstring.tag(:return)&.text.to_s.sub(/\Aa new instance of .*/, "").sub(/\A./, &:upcase)
    end
  end
end
