# frozen_string_literal: true

# Prints the variance along the first K principal components of a CSV file of numbers, one observation a row.
# K is 3 by default. --columns N reads the first N columns alone, which leaves out labels at the right.
#
#   bin/run examples/pca.rb [--columns N] FILE [K]

require "curium"
require "optparse"
require_relative "support/number_table"

usage = "usage: pca.rb [--columns N] FILE [K], where K is the number of components"
options = {}
parser = OptionParser.new(usage).on("--columns N", OptionParser::DecimalInteger)
begin
  path, *counts = parser.parse(ARGV, into: options)
  abort usage if path.nil? || counts.size > 1
  table = Curium::DFloat.cast(NumberTable.read(path))
rescue OptionParser::ParseError, NumberTable::Error, SystemCallError => e
  abort "pca.rb: #{e.message}"
end

rows, width = table.shape
columns = options.fetch(:columns, width)
abort "pca.rb: --columns must be from 1 to #{width}, not #{columns}" unless columns.between?(1, width)
abort "pca.rb: a variance needs two rows, but #{path} has one" if rows < 2
most = [rows, columns].min
count = counts.empty? ? [3, most].min : Integer(counts.first, 10, exception: false)
abort "pca.rb: K must be from 1 to #{most}, not #{counts.first.inspect}" unless count&.between?(1, most)

# Singular values of the data keep the small variances, which forming the covariance would round away.
data = table[true, 0...columns]
centred = data - data.mean(axis: 0)
abort "pca.rb: the numbers in #{path} are too large to square" unless (centred**2).sum.finite?
variances = (Curium::Linalg.svdvals(centred)**2) / (rows - 1)
total = variances.sum
leading = variances[0...count].to_a

puts "device: #{Curium.device}", "rows: #{rows}", "columns: #{columns}"
puts "variances: #{leading.map { format('%.8g', _1) }.join(' ')}"
puts "shares: #{leading.map { format('%.2f%%', 100 * _1 / total) }.join(' ')}" if total > 0
