# frozen_string_literal: true

require "tmpdir"

# A fresh process for a measurement, with no garbage, kernels or pooled memory from another.
module Isolated
  # Runs the block in a child. This process must not have used a GPU.
  # @return the block's value; this process exits if the child fails
  def self.call(&block) = attempt(&block) || exit(false)

  # @return the block's value, or nil if the child failed, which has then said why
  def self.attempt
    IO.pipe do |reader, writer|
      child = fork { Marshal.dump(yield, writer) }
      writer.close
      reply = reader.read
      Marshal.load(reply) if Process.wait2(child).last.success? # rubocop:disable Security/MarshalLoad -- our own child
    end
  end

  # Runs the block with empty kernel caches: Curium's, and the one that NVRTC keeps.
  def self.with_empty_cache
    Dir.mktmpdir do |folder|
      ENV.update("CURIUM_CACHE_DIR" => folder, "CUDA_CACHE_DISABLE" => "1")
      yield
    end
  end
end
