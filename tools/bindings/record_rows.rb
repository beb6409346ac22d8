# frozen_string_literal: true

module Bindings
  # The rows of a struct or union, and of the unnamed ones that its fields have.
  class RecordRows
    def initialize(type_names, overrides)
      @type_names = type_names
      @overrides = overrides
    end

    # @return [Array<Array>]
    def rows(record, name)
      fields = fields_of(record)
      inner = fields.flat_map { |field| inner_record(field)&.then { rows(_1, "#{name}.#{field.name}") } || [] }
      type = record.type
      inner << [record.kind, name, type.bytes, type.alignment, *fields.map { cell(_1, type, name) }]
    end

    private

    # As in C, the fields of an anonymous member are those of the struct around it.
    def fields_of(record)
      record.children.flat_map do |child|
        next fields_of(child) if child.anonymous_member?

        child.kind == :field && !child.name.empty? ? [child] : []
      end
    end

    def inner_record(field)
      type = field.type.canonical
      type = type.element while type.kind == :array
      type.declaration if type.kind == :record && @type_names.names(type).empty?
    end

    def cell(field, record_type, record_name)
      type = @overrides.retype(record_name, field.name, @type_names.spell(field.type, "#{record_name}.#{field.name}"))
      offset, shift = record_type.bit_offset_of(field.name).divmod(8)
      [field.name, type, offset, *([shift, field.bit_width] if field.bit_width)].join(":")
    end
  end
end
