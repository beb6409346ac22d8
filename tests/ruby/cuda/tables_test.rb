# frozen_string_literal: true

require_relative "../support/cuda_test"
require_relative "../../../tools/bindings/overrides"
require_relative "../../../tools/bindings/toolkit"

# Holds the generated tables to the installed headers and libraries.
class CudaTablesTest < CudaTest
  Toolkit = Bindings::Toolkit
  GENERATOR = File.expand_path("../../../tools/bindings", __dir__)
  TABLES = File.expand_path("../../../ruby-ffi/lib/curium/cuda/generated", __dir__)
  RELEASE = /^#define (\w*(?:_VERSION|_VER_[A-Z]+|_VERSION_CODE)) +(\d+)\b/

  # The functions in the headers that are not bound.
  INLINE = %w[
    cublasMigrateComputeType cublasLtMatrixLayoutInit cublasLtMatmulDescInit cublasLtMatrixTransformDescInit
    cublasLtEmulationDescInit cublasLtMatmulPreferenceInit
  ].freeze # defined in the header, so no library has them; each Init calls an Init_internal, which is bound

  # The functions that are bound, and that the headers declare but the libraries do not export.
  NOT_SHIPPED = [
    "cublasLtDisableCpuInstructionsSetMask", "curandGenerateBinomial", "curandGenerateBinomialMethod",
    "cusparseXgebsr2csr",
    *%w[ForceDisable OpenFile SetCallback SetFile SetLevel SetMask].map { "cusolverDnLogger#{_1}" },
    *%w[S D C Z].product(%w[bsric02 bsrilu02 bsrsm2 bsrsv2 csr2gebsr csric02 csrilu02 gebsr2gebsc gebsr2gebsr])
                .map { "cusparse#{_1.join}_bufferSizeExt" }
  ].freeze

  # The only ones, in CUPTI's records of kernels. C gives them no offsets.
  BIT_FIELDS = %i[requested executed].freeze

  test "the generator makes the same tables again", signatures: false do
    made = run_ruby("-r", GENERATOR, "-e", "Bindings.generate.each { File.write(File.basename(_1), _2) }") do |folder|
      libraries.to_h { [_1.name, File.readlines(File.join(folder, "#{_1.name}.tsv"))] }
    end

    made.each do |name, lines|
      committed = File.readlines(File.join(TABLES, "#{name}.tsv"))

      assert_empty ((lines - committed) + (committed - lines)).first(5), "run bin/generate-bindings"
      assert lines == committed, "#{name}.tsv is in another order"
    end
  end

  test "every function in the headers is bound", signatures: false do
    declared = declared_functions
    unbound = libraries.flat_map { |library| declared[library.name].reject { module_of(library).respond_to?(_1) } }

    assert_equal INLINE.sort, unbound.sort
    assert_operator declared.values.sum(&:size), :>, 2500
  end

  test "every bound function resolves in its library", signatures: false do
    # A call with too many arguments is refused only after its function has been attached.
    missing = run_ruby("-rcurium", "-e", <<~RUBY, *libraries.map { module_of(_1).name }) { File.read("#{_1}/missing") }
      File.write("missing", ARGV.map { Object.const_get(_1) }.flat_map do |library|
        library.included_modules.first.instance_methods.select do |name|
          library.public_send(name, *Array.new(64))
          abort "\#{name} took 64 arguments"
        rescue ArgumentError, Curium::CUDA::Error => e
          e.is_a?(Curium::CUDA::Error)
        end
      end.join(" "))
    RUBY

    assert_equal NOT_SHIPPED.sort, missing.split.sort
  end

  test "every struct has the C compiler's size, alignment and offsets", signatures: false do
    checks = libraries.flat_map { |library| records_of(library).flat_map { layout_checks(*_1) } }
    source = ["#include <cstddef>", includes, *checks.map { "static_assert(#{_1}, \"#{_1}\");" }].join("\n")

    assert_operator checks.size, :>, 5000
    compiler("-fsyntax-only", source)
  end

  private

  def libraries
    @libraries ||= Bindings::Overrides.load.tap do |all|
      absent = all.flat_map { _1.sonames.keys }.reject { Toolkit.header?(_1) }
      skip "the CUDA toolkit's headers are not all installed: there is no #{absent.first}" if absent.any?
      all.each { check_release(_1) }
    end
  end

  def check_release(library)
    tabled = File.read(File.join(TABLES, "#{library.name}.tsv")).scan(/^constant\t(\w+)\tinteger\t(\d+)$/).to_h
    library.sonames.each_key do |header|
      File.binread(Toolkit.path(header)).scan(RELEASE) do |name, number|
        next if tabled.fetch(name, number) == number

        skip "the tables are of another release: #{name} is #{tabled[name]} in them, and #{number} in #{header}"
      end
    end
  end

  def module_of(library) = CUDA.const_get(CUDA.constants.find { _1.name.downcase == library.name })
  def includes = Toolkit.includes(libraries.flat_map(&:includes))

  # Found without clang: whatever has a library's prefix and a parenthesis after it, in the preprocessor's output.
  def declared_functions
    parts = compiler("-E", includes).split(/^# \d+ "(.*)".*$/).drop(1).each_slice(2)
    texts = parts.group_by { File.basename(_1.first) }.transform_values { _1.map(&:last).join }
    libraries.to_h do |library|
      text = texts.values_at(*library.sonames.keys).join.gsub(/"(\\.|[^"])*"/, "")
      [library.name, text.scan(/\b((?:cu|nvrtc|p?nccl)\w+)\s*\((?!\s*\*)/).flatten.uniq]
    end
  end

  # @return [Hash{String => Class}]
  def records_of(library)
    owner = module_of(library)
    named = owner.constants.to_h { [_1, owner.const_get(_1)] }
    table = File.read(File.join(TABLES, "#{library.name}.tsv"))
    table.scan(/^(?:struct|union)\t(\w+)\t/).flatten.to_h { [_1, named[_1.to_sym] || owner.public_send(_1)] }
  end

  def layout_checks(name, record)
    fields = record.members == BIT_FIELDS ? [] : record.new.layout.fields
    ["sizeof(#{name}) == #{record.size}", "alignof(#{name}) == #{record.alignment}",
     *fields.flat_map { field_checks(name, _1) }]
  end

  # The fields of an unnamed struct are reached through the field that has it.
  def field_checks(name, field)
    checks = ["offsetof(#{name}, #{field.name}) == #{field.offset}", "sizeof(#{name}::#{field.name}) == #{field.size}"]
    inner = field.type.struct_class if field.type.is_a?(FFI::StructByValue)
    inner&.name&.include?(".") ? checks + layout_checks("decltype(#{name}::#{field.name})", inner) : checks
  end

  def compiler(option, source)
    output, errors, status = Open3.capture3("g++", "-xc++", "-w", option, *Toolkit::OPTIONS, "-", stdin_data: source)

    assert_predicate status, :success?, errors.lines.grep(/error/).first(10).join
    output
  end

  # Runs in an empty folder, which it then yields. Without a driver, the toolkit's stub stands in for it.
  def run_ruby(*arguments)
    libraries
    Dir.mktmpdir do |folder|
      File.symlink("#{Toolkit::ROOT}/lib64/stubs/libcuda.so", "#{folder}/libcuda.so.1") if GPUS.empty?
      env = { "LD_LIBRARY_PATH" => [*ENV.fetch("LD_LIBRARY_PATH", nil), folder].join(":") }
      output, status = Open3.capture2e(env, RUBY, *arguments, chdir: folder)

      assert_predicate status, :success?, output
      yield folder
    end
  end
end
