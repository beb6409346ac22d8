# frozen_string_literal: true

module ApiDocs
  # A public method, with the comment and the parameters of its definition, wherever that is.
  class MethodEntry
    SPELLINGS = { req: "%s", opt: "%s", rest: "*%s", keyreq: "%s:", key: "%s:", keyrest: "**%s", block: "&%s" }.freeze

    def self.of_gem?(method) = method&.source_location&.first&.start_with?(LIB)

    # @param method [UnboundMethod] one with no comment stands for the method that it wraps or overrides
    def initialize(method, comments)
      chain = Enumerator.produce(method, &:super_method).take_while { self.class.of_gem?(_1) }
      @name = method.name
      @method = chain.find { comments.definition_of(_1) } || chain.last
      @definition = comments.definition_of(@method)
      @comments = comments
    end

    # @param types [String, nil] the element types that have the method, if some lack it
    def add_to(page, scope, types: nil)
      entry = YARD::CodeObjects::MethodObject.new(page, @name, scope)
      entry.parameters = parameters
      entry.docstring = scope == :class ? text.gsub(/(?<={)#/, "") : text
      entry.add_tag(YARD::Tags::Tag.new(:element_types, types)) if types
      page.aliases[entry] = original_name if original_name
      entry
    end

    # @return [String] the name of its source file, as a heading
    def topic = File.basename(@method.source_location.first, ".rb").tr("_", " ").capitalize

    private

    def original_name
      name = @definition&.namespace&.aliases&.[](@definition) || @method.original_name
      name if name != @name && @method.owner.public_method_defined?(name)
    end

    def text
      return "" unless (own = @definition&.docstring)

      topic = "@topic #{shared_rules.tr("\n", ' ')}" unless shared_rules.empty?
      [Comments.summary_of(own), tags_of(own), topic].join("\n")
    end

    # The comment of a mixin has the rules that its methods share.
    def shared_rules = @method.owner.is_a?(Class) ? "" : @comments[@method.owner.name]&.docstring.to_s

    def tags_of(docstring) = YARD::Docstring.new.tap { _1.add_tag(*docstring.tags) }.to_raw

    # Only the source has the defaults.
    def parameters
      parsed = @definition ? (@definition.tag(:overload) || @definition).parameters : []
      return parsed.map { |name, default| [name, default&.chomp(",")] } if parsed.any? # YARD reads "-1," for -1

      @method.parameters.map do |kind, name|
        [format(SPELLINGS.fetch(kind), name.to_s.delete("*&")), ("..." if kind in :opt | :key)]
      end
    end
  end
end
