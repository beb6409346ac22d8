# frozen_string_literal: true

# A model's worth of arrays, saved and loaded, beside a plain write and read of as many bytes. TMPDIR chooses the disk.

require "tmpdir"
require_relative "../support/workloads"

ROWS = Settings.scaled(4096, 256)
ARRAYS = (1..32).flat_map do |layer|
  [["#{layer}.weight", Workloads.uniform([ROWS, 1024], layer)], ["#{layer}.bias", Workloads.uniform([1024], layer)]]
end.to_h.transform_values(&:evaluate)
BYTES = ARRAYS.values.sum(&:byte_size)
PIECE = Random.new(1).bytes(4 << 20)

def write_plainly(path)
  File.open(path, "wb") do |file|
    0.step(BYTES - 1, PIECE.size) { file.write(PIECE.byteslice(0, BYTES - _1)) }
    file.fsync
  end
end

def read_plainly(path)
  buffer = String.new(capacity: PIECE.size)
  File.open(path, "rb") { |file| 0.step(BYTES - 1, PIECE.size) { file.sysread(PIECE.size, buffer) } }
end

# @return [Array<Float>] the seconds to write, to read from the disk, and to read from the page cache
def round_trip(path, write, read)
  writing = Clock.seconds { write.call(path) }
  File.open(path) { _1.advise(:dontneed) }
  [writing, *Array.new(2) { Curium.scope { Clock.seconds { read.call(path) } } }].tap { File.delete(path) }
end

archive = [->(path) { Curium.save(path, ARRAYS) }, Curium.method(:load)]
ways = { "plain" => [method(:write_plainly), method(:read_plainly)], ".safetensors" => archive, ".npz" => archive }
rounds = Dir.mktmpdir { |folder| Array.new(5) { ways.map { |name, way| round_trip("#{folder}/a#{name}", *way) } } }
best = ways.keys.zip(rounds.transpose.map { _1.transpose.map(&:min) }).to_h

table = Report.table("GB/s for #{ARRAYS.size} arrays of #{BYTES / 1_000_000} MB in all, in the best of five runs",
                     "File", "Save and sync", "Load from the disk", "Load from the page cache")
best.each { |name, times| table.add(name, *times.map { BYTES / 1e9 / _1 }) }
ratios = %w[save load].zip(best[".safetensors"], best["plain"]).to_h { |name, own, plain| [name, own / plain] }
Report.bar("the time for .safetensors over a plain write's, and a plain read's from the disk", ratios, "×",
           at_most: 1.25)
