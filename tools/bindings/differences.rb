# frozen_string_literal: true

module Bindings
  # Finds the functions that an older release would misread, if they were called as the tables describe them.
  class Differences
    # The rows of all the tables of one release.
    class Rows
      def initialize(rows) = @rows = rows.to_h { |kind, name, *cells| [[kind.to_s, name], cells.map(&:to_s)] }
      def [](kind, name) = @rows[[kind, name]]
      def names(kind) = @rows.keys.filter_map { |own, name| name if own == kind }
      def record(name) = self["struct", name] || self["union", name]
      def enumerators(name) = self["enum", name]&.drop(1)&.to_h { _1.split(":") }

      # @return [Array<String>] the type of the result, and then of each parameter
      def signature(name) = self["function", name]&.then { |result, _, *rest| [result, *rest.map { _1.split(":")[1] }] }
    end

    SPARE_FIELD = /\A_*(reserved|pad|unused)/i
    SENTINEL = /(_(MAX|COUNT|END|SIZE|SENTINEL|TOTAL|NUM_OPTIONS)|Max|Count)\z/

    # @param current [Array<Array>] the rows of the tables
    # @param older [Array<Array<Array>>] those of each older release
    # @return [String] the text of cuda12.tsv
    def self.table(current, older)
      comparisons = older.map { new(Rows.new(current), Rows.new(_1)) }.sort_by(&:release)
      driver = current.drop_while { _1 != %w[soname libcuda.so.1] }.drop(1).take_while { _1.first == "function" }
      rows = current.select { _1.first == "function" }.flat_map do |_, name|
        [["differs", name, *comparisons.filter_map { |old| old.fault(name)&.then { "#{old.release}:#{_1}" } }],
         (["lacks", name, *comparisons.select { _1.lacks?(name) }.map(&:release)] if driver.rassoc(name))]
      end
      [["releases", "all", *comparisons.map(&:release)], *rows.compact.select { _1.size > 2 }]
        .map { "#{_1.join("\t")}\n" }.join
    end

    def initialize(current, old)
      @current = current
      @old = old
      @known = {}
    end

    # @return [Integer] such as 12020
    def release = Integer(@old["constant", "CUDA_VERSION"].last)

    def lacks?(function) = @old["function", function].nil?

    # @return [String, nil] "parameters", or the name of the type that differs
    def fault(function)
      old = @old.signature(function)
      # The old header sent that name to another symbol, so the library's symbol of that name is older still.
      return ("parameters" if @old["alias", function]) unless old

      current = @current.signature(function)
      current.size == old.size ? current.zip(old).lazy.filter_map { type_fault(*_1) }.first : "parameters"
    end

    private

    def type_fault(current, old, nested: false)
      (name, shape), (old_name, old_shape) = [current, old].map { _1.gsub(" const", "").partition(/[*\[].*/) }
      return "parameters" unless shape == old_shape

      sized = !nested || !shape.empty?
      @known.fetch(key = [name, old_name, sized]) do
        @known[key] = nil # a struct may point to itself
        @known[key] = (name unless alike?(name, old_name, sized))
      end
    end

    def alike?(name, old_name, sized)
      return records_alike?(@current.record(name), @old.record(old_name), sized) if @current.record(name)
      return enums_alike?(@current.enumerators(name), @old.enumerators(old_name)) if @current["enum", name]

      name.delete_prefix("u") == old_name.delete_prefix("u") || (@current["handle", name] && @old["handle", old_name])
    end

    def enums_alike?(current, old)
      old&.all? { |name, value| name.match?(SENTINEL) || current.fetch(name, value) == value }
    end

    # A later release may put a field where an earlier one has a spare one. The size of a struct within another matters
    # only through the offsets that follow it.
    def records_alike?(current, old, sized)
      return false if old.nil? || (sized && current.first != old.first)

      fields, old_fields = [current, old].map { |cells| cells.drop(2).map { _1.split(":") } }
      old_fields.all? { _1.first.match?(SPARE_FIELD) || kept?(_1, fields) }
    end

    # A field may have been renamed.
    def kept?((name, type, *place), fields)
      (fields.assoc(name) ? [fields.assoc(name)] : fields).any? do |_, own_type, *own_place|
        own_place == place && !type_fault(own_type, type, nested: true)
      end
    end
  end
end
