# frozen_string_literal: true

# Sends an array through the GPU in chunks: first on one stream, and then on two, where one chunk's copies overlap
# another's work.
#
#   bin/run examples/overlap.rb [ELEMENTS]

require "curium"

CHUNKS = 16

def work_on(chunk) = (1..24).reduce(chunk) { |x, _| Curium::NMath.sin(x) + chunk }

# @return [Float] the seconds that it took
def process(input, output, streams)
  Curium.synchronize
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  CHUNKS.times do |row|
    streams[row % streams.size].use do |stream|
      # Neither copy makes the host wait, because the host's side of each is pinned.
      Curium.scope { output[row, true].copy_from(work_on(input[row, true].to(stream.device))) }
    end
  end
  Curium.synchronize
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
end

elements = Integer(ARGV.fetch(0, (2**24).to_s), 10, exception: false)
abort "usage: overlap.rb [ELEMENTS], with #{CHUNKS} at least" unless elements && elements >= CHUNKS

input = Curium::DFloat.new(CHUNKS, elements / CHUNKS).rand.pin
outputs = [1, 2].map do |count|
  streams = Array.new(count) { Curium::Stream.new }
  output = Curium::DFloat.zeros(input.shape).pin
  seconds = Array.new(3) { process(input, output, streams) }.min
  puts format("%<count>d %<noun>s on %<device>s: %<time>.2f ms",
              count:, noun: count == 1 ? "stream" : "streams", device: Curium.device, time: 1e3 * seconds)
  output
end
abort "The results differ." unless outputs.first == outputs.last
puts "The results agree."
