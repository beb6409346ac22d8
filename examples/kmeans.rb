# frozen_string_literal: true

# Clusters the rows of a CSV file of numbers with Lloyd's algorithm, starting from the first K rows.
#
#   bin/run examples/kmeans.rb FILE K

require "curium"
require_relative "support/k_means"
require_relative "support/number_table"

usage = "usage: kmeans.rb FILE K, where K is the number of clusters"
abort usage unless ARGV.size == 2
count = Integer(ARGV[1], 10, exception: false)
abort "#{usage}, not #{ARGV[1].inspect}" unless count&.positive?

begin
  rows = NumberTable.read(ARGV[0])
rescue NumberTable::Error, SystemCallError => e
  abort "kmeans.rb: #{e.message}"
end
abort "kmeans.rb: cannot make #{count} clusters of #{rows.size} rows" if count > rows.size

model = KMeans.new(Curium::DFloat.cast(rows), count)
iterations = (1..).find { !model.step }

puts "device: #{Curium.device}", "rows: #{rows.size}", "columns: #{rows.first.size}", "iterations: #{iterations}"
puts format("inertia: %.3f", model.inertia), "sizes: #{model.sizes.join(' ')}"
