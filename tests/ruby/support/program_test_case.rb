# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"

# The base of the tests of Program.
class ProgramTestCase < CuriumTest
  # With these macros, one source serves both languages.
  DIALECTS = {
    cuda: { KERNEL: 'extern "C" __global__ void', GLOBAL: "",
            "ID(axis, d)": "(blockIdx.axis * blockDim.axis + threadIdx.axis)",
            "BLOCK(axis, d)": "blockDim.axis", "GRID(axis, d)": "gridDim.axis" },
    opencl: { KERNEL: "__kernel void", GLOBAL: "__global", "ID(axis, d)": "get_global_id(d)",
              "BLOCK(axis, d)": "get_local_size(d)", "GRID(axis, d)": "get_num_groups(d)" }
  }.freeze

  # An environment in which OpenCL finds no driver.
  NO_OPENCL = { "OCL_ICD_VENDORS" => __dir__, "OCL_ICD_FILENAMES" => nil }.freeze

  class << self
    # Runs the body for CUDA, and for OpenCL with arrays on each device.
    def in_each_language(name, **options, &body)
      on_gpu("#{name} in CUDA", **options) { speaking(:cuda, &body) }
      on_each_device("#{name} in OpenCL", **options) { speaking(:opencl, &body) }
    end

    def programs = @programs ||= {}
  end

  private

  attr_reader :language

  def speaking(language, &)
    @language = language
    instance_exec(&)
  end

  # The class's SOURCE, compiled once for each language and device.
  def program = self.class.programs[[language, Curium.device]] ||= compile(self.class::SOURCE)

  def compile(source, defines: {}, **keywords)
    Program.new(source, language:, defines: DIALECTS.fetch(language).merge(defines), **keywords)
  end

  # Yields a new folder with those files.
  def with_files(files)
    Dir.mktmpdir do |folder|
      files.each do |name, text|
        FileUtils.mkdir_p(File.dirname(File.join(folder, name)))
        File.binwrite(File.join(folder, name), text)
      end
      yield folder
    end
  end

  # What a kernel writes to its one argument.
  def answer_of(kernel, type = Int32) = type.zeros(1).tap { kernel.call(_1, grid: 1, block: 1) }[0]

  # PoCL prints its count of errors.
  def quietly
    result = nil
    capture_subprocess_io { result = yield }
    result
  end
end
