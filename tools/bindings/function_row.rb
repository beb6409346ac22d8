# frozen_string_literal: true

module Bindings
  # A function's row: its result, its traits, and its parameters with their roles.
  class FunctionRow
    NUMBERS = /\A(u?int\d+|float2?|double2?|half|bfloat16|void)( const)?\*(( const)?\*)?\z/
    TYPE_ENUMS = %w[cudaDataType ncclDataType_t cusparseIndexType_t cublasComputeType_t].freeze

    # The parameter that gives the element type of a <tt>void*</tt>, where it is not named after it.
    SHARED_TYPES = {
      /\A(alpha|beta|result)\z/ => %w[alphaType computeType], /\A[cs]\z/ => %w[csType], /\A[ab]\z/ => %w[abType],
      /(buff|scalar)\z/ => %w[datatype], /([vV]alues?|Val)\z/ => %w[valueType valType],
      /\A(indices|coo(Row|Col)Ind)\z/ => %w[idxType cooIdxType]
    }.freeze

    def initialize(cursor, type_names, overrides)
      @name = cursor.name
      @result = type_names.spell(cursor.result_type)
      @types = cursor.parameters.to_h { [_1.name, type_names.spell_parameter(_1.type)] }
      @overrides = overrides
    end

    def to_a
      traits = @overrides.traits(@name, @types.keys)
      ["function", @name, @result, traits.empty? ? "-" : traits.join(","), *@types.map { parameter(*_1) }]
    end

    private

    def parameter(name, type)
      declared = "#{name}:#{@overrides.retype(@name, name, type)}"
      return declared unless type.end_with?("*") || type == "CUdeviceptr"

      role = @overrides.role(@name, name) { suits?(_1, type) } || default_role(type)
      role == "host" ? declared : [declared, role, *type_parameter(name, type)].join(":")
    end

    def suits?(role, type)
      case role
      when /\Aout/ then output?(type)
      when "result" then output?(type) || type == "void*"
      when "device", "any" then type.match?(NUMBERS) || type == "CUdeviceptr"
      when "freed" then true
      else type != "CUdeviceptr"
      end
    end

    def default_role(type)
      return "device" if type == "CUdeviceptr"

      output?(type) ? "out" : "host"
    end

    def output?(type) = type.match?(/(?<!const|\Avoid)\*\z/)

    def type_parameter(name, type)
      return unless type.match?(/\Avoid( const)?\*( const\*)?\z/)

      stem = name.delete_suffix("array")
      candidates = ["#{stem}Type", "#{stem}type", "dataType#{stem.sub(/\A./, &:upcase)}"]
      SHARED_TYPES.each { |names, shared| candidates.concat(shared) if name.match?(names) }
      candidates.find { TYPE_ENUMS.include?(@types[_1]) }
    end
  end
end
