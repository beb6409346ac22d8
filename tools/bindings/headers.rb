# frozen_string_literal: true

require_relative "clang"
require_relative "toolkit"

module Bindings
  # Some headers, parsed together. They are read as C++, since C is not shown the functions on half floats.
  class Headers
    OPTIONS = ["-xc++", "-std=c++17", "-w", "-ferror-limit=0"].freeze

    # What a macro stands for: a value, a function or a type. With none of them, it is of no use from Ruby.
    Macro = Struct.new(:value, :pointer, :function, :type)

    # @param libraries [Array<Overrides>]
    # @param folders [Array<String>, nil] of another toolkit's headers; what they lack is left out
    def initialize(libraries, folders = nil)
      includes = libraries.flat_map(&:includes)
      includes.select! { |header| folders.any? { File.exist?(File.join(_1, header)) } } if folders
      @source = Toolkit.includes(includes)
      @options = [*OPTIONS, *(folders ? folders.map { "-I#{_1}" } : Toolkit::OPTIONS)]
      unit = Clang::Unit.new(@source, @options)
      raise "clang cannot parse the headers:\n#{unit.errors.first(5).join("\n")}" if unit.errors.any?

      @declarations = unit.declarations.select(&:kind).group_by(&:header).slice(*libraries.flat_map { _1.sonames.keys })
    end

    # @return [Array<Clang::Cursor>] the declarations of those kinds, header by header
    def select(*kinds, from: @declarations.keys)
      @declarations.values_at(*from).compact.flatten(1).select { kinds.include?(_1.kind) }
    end

    # @return [Hash{String => Macro}]
    def macros(from:)
      macro_names(from).to_h do |name|
        value, address, type = probes.values_at("value_#{name}", "address_#{name}", "type_#{name}")
        [name, value ? meaning(value, address) : Macro.new(nil, nil, nil, type&.underlying_type)]
      end
    end

    private

    def macro_names(from) = select(:macro, from:).reject(&:takes_arguments?).map(&:name).grep(/\A[^_]/).uniq

    # Clang says what a macro is by which of these declarations it accepts.
    def probes
      @probes ||= begin
        tries = macro_names(@declarations.keys).map { <<~CPP }
          const auto value_#{_1} = (#{_1});
          const auto address_#{_1} = (unsigned long long)(#{_1});
          using type_#{_1} = #{_1};
        CPP
        declared = Clang::Unit.new(@source + tries.join, @options).declarations
        declared.select { %i[variable alias].include?(_1.kind) && !_1.invalid? }.to_h { [_1.name, _1] }
      end
    end

    def meaning(variable, address)
      type = variable.type.canonical
      return Macro.new(variable.value) unless type.kind == :pointer
      return Macro.new(nil, nil, function_in(variable)) if type.pointee.kind == :function

      type.pointee.kind == :char ? Macro.new(variable.value) : Macro.new(nil, address.value)
    end

    def function_in(cursor)
      cursor.referenced.kind == :function ? cursor.referenced.name : cursor.children.last&.then { function_in(_1) }
    end
  end
end
