# frozen_string_literal: true

require "curium"
require "digest"

# Keeps embeddings between runs, beside a digest of what they were made from.
module VectorFile
  class Error < StandardError; end

  # @param sources [Array] all that the vectors depend on
  # @return [Curium::NArray] the vectors in the file, or if it has none for these sources, the block's, which are saved
  def self.fetch(path, sources)
    raise Error, "#{path} must end in .safetensors" unless path.end_with?(".safetensors")
    raise Error, "there is no folder #{File.dirname(path)}" unless File.directory?(File.dirname(path))

    digest = Curium::UInt8.cast(Digest::SHA256.digest(sources.join("\n")).bytes)
    if File.exist?(path)
      saved = Curium.load(path)
      raise Error, "#{path} holds something else, and is left as it is" if saved.keys.sort != %w[digest vectors]
      return saved["vectors"] if saved["digest"] == digest
    end
    yield.tap { Curium.save(path, { "vectors" => _1, "digest" => digest }) }
  end
end
