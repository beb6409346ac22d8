# frozen_string_literal: true

module Bindings
  # Spells C's types as the tables do. Each enum, struct and handle goes by the shortest of its names, a number by its
  # width, and +const+, <tt>*</tt> and <tt>[N]</tt> follow what they apply to.
  class TypeNames
    # Names that say more than the type behind them.
    TELLING = %w[size_t CUdeviceptr cufftHandle].to_h { [_1, _1] }
                                                .merge("__half" => "half", "__nv_bfloat16" => "bfloat16").freeze
    PRIVATE_TAG = /_(st|enum)\z/

    def initialize(headers)
      @names = Hash.new { |names, key| names[key] = [] }
      headers.select(:typedef).each { |typedef| key(typedef.underlying_type)&.then { @names[_1] << typedef.name } }
      headers.select(:struct, :union, :enum).select(&:definition?).reject(&:unnamed?).each do |tag|
        names = @names[tag.id]
        names << tag.name unless names.any? && tag.name.match?(PRIVATE_TAG)
      end
    end

    # @return [Array<String>] the names of an enum, struct, union or handle, with the one for the tables first
    def names(type) = @names.fetch(key(type), []).uniq.sort_by { [_1.size, _1] }

    def handle?(type) = key(type)&.end_with?("*")

    # @param unnamed [String, nil] what to call a struct or union that has no name
    def spell(type, unnamed = nil)
      case type.kind
      when :typedef
        TELLING[type.declaration.name] || (names(type).first if handle?(type)) || spell(type.unwrapped, unnamed)
      when :elaborated then spell(type.unwrapped, unnamed)
      when :pointer then pointer_to(type.pointee)
      when :array then "#{spell(type.element, unnamed)}[#{type.length}]"
      when :record, :enum then spell_tag(type, unnamed)
      else spell_plain(type.canonical)
      end
    end

    # A parameter that is written as an array is a pointer.
    def spell_parameter(type) = %i[array open_array].include?(type.kind) ? pointer_to(type.element) : spell(type)

    private

    def key(type)
      type = type.canonical
      case type.kind
      when :record, :enum then type.declaration.id
      when :pointer then "#{key(type.pointee)}*" if type.pointee.kind == :record
      end
    end

    def pointer_to(type)
      return "callback" if type.canonical.kind == :function

      "#{spell(type)}#{' const' if type.const?}*"
    end

    def spell_tag(type, unnamed)
      TELLING[type.declaration.name] || (names(type).first if type.bytes.positive?) || unnamed || "void"
    end

    def spell_plain(type)
      case type.kind
      when :signed then "int#{8 * type.bytes}"
      when :unsigned then "uint#{8 * type.bytes}"
      when :void, :bool, :char, :float, :double then type.kind.to_s
      when nil then raise "the tables have no spelling for #{type.spelling}"
      else spell(type)
      end
    end
  end
end
