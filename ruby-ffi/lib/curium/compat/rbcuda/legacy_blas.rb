# frozen_string_literal: true

module RbCUDA
  # cuBLAS's first interface, over its second: there is one handle, and an option is a letter.
  module LegacyBLAS
    ROUTINES = /\Acublas(?!Create|Destroy)(I[sdcz]|[SDCZ])[a-z\d]+(?=_v2\z)/
    LETTERS = {
      "cublasOperation_t" => { "N" => :CUBLAS_OP_N, "T" => :CUBLAS_OP_T, "C" => :CUBLAS_OP_C },
      "cublasFillMode_t" => { "L" => :CUBLAS_FILL_MODE_LOWER, "U" => :CUBLAS_FILL_MODE_UPPER },
      "cublasDiagType_t" => { "N" => :CUBLAS_DIAG_NON_UNIT, "U" => :CUBLAS_DIAG_UNIT },
      "cublasSideMode_t" => { "L" => :CUBLAS_SIDE_LEFT, "R" => :CUBLAS_SIDE_RIGHT }
    }.freeze

    def cublasInit = !handle.nil?

    def cublasShutdown
      CuBLAS_v2.cublasDestroy_v2(@handle) if @handle
      @handle = nil
      true
    end

    def cublasGetVersion = CuBLAS_v2.cublasGetVersion_v2(handle)
    def cublasSetKernelStream(stream) = CuBLAS_v2.cublasSetStream_v2(handle, stream)
    def cublasFree(array) = Runtime.cudaFree(array)

    # A failure has raised by now.
    def cublasGetError = nil

    Forwarder::LIBRARIES[:CuBLAS].table.names("function").grep(ROUTINES).each do |name|
      define_method(name[ROUTINES]) { |*values| routine(name.to_sym, values) }
    end

    private

    def handle = @handle ||= CuBLAS_v2.cublasCreate_v2

    # The first trmm works in place, where the second takes a matrix for its result.
    def routine(name, values)
      values += values.last(2) if name.end_with?("trmm_v2")
      parameters = Forwarder::LIBRARIES[:CuBLAS].function(name).parameters.drop(1)
      options = values.zip(parameters).map { |value, parameter| option(value, LETTERS[parameter&.type&.name]) }
      CuBLAS_v2.public_send(name, handle, *options)
    end

    def option(value, letters) = letters && value.respond_to?(:upcase) ? letters.fetch(value.to_s.upcase, value) : value
  end
  private_constant :LegacyBLAS
end
