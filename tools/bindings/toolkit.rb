# frozen_string_literal: true

module Bindings
  # Where the headers are.
  module Toolkit
    ROOT = ENV.fetch("CUDA_HOME", "/usr/local/cuda")

    # NCCL comes apart from the toolkit, and Debian puts the toolkit itself in /usr.
    FOLDERS = ["#{ROOT}/include", "#{ROOT}/extras/CUPTI/include", "/usr/include"].freeze

    # The options that let a compiler find them.
    OPTIONS = FOLDERS[..-2].map { "-I#{_1}" }.freeze

    # @return [String, nil]
    def self.path(header) = FOLDERS.map { File.join(_1, header) }.find { File.exist?(_1) }

    def self.header?(name) = !path(name).nil?

    # @return [String] C source that includes the headers
    def self.includes(headers) = headers.map { "#include <#{_1}>\n" }.join
  end
end
