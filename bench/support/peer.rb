# frozen_string_literal: true

require "json"

# A Python process that runs the cases of one file in bench/peers, in one library.
class Peer
  LIBRARIES = %w[CuPy Numba PyTorch torch.compile NumPy numexpr].freeze
  SERVER = File.expand_path("../peers/serve.py", __dir__)

  attr_reader :library

  # It starts in the background. The first request waits for it.
  def initialize(library, file)
    @library = library
    @pipe = IO.popen(["python3", "-B", SERVER, library, file], "r+")
  rescue Errno::ENOENT
    abort "python3 was not found, and #{library} needs it"
  end

  # @return [String] the library and its version
  def version = ask(:version)

  # Has it make a case's inputs and run it once, in the background. {#fingerprint} must follow.
  def prepare(name, arguments) = request(:prepare, name:, arguments:)

  # @return [Hash, nil] that of the result, or nil if the library cannot express the case
  def fingerprint = reply

  # @return [Array<Float>] as {Clock.times}, for the case that was prepared last
  def times(**schedule) = ask(:times, **schedule)

  def peak_bytes = ask(:peak_bytes)

  def close = @pipe.close

  private

  def ask(action, **arguments) = request(action, **arguments).then { reply }

  def request(action, **arguments)
    @pipe.puts({ action:, **arguments }.to_json)
  rescue Errno::EPIPE
    give_up
  end

  def reply = JSON.parse(@pipe.gets || give_up, symbolize_names: true, allow_nan: true)
  def give_up = abort("#{library} did not run; install it, or leave it out with --without #{library}")
end
