# frozen_string_literal: true

# Ranks the nodes of a graph. The file is an edge list, or a Matrix Market or SciPy file with a link's weight at
# [from, to], whose nodes count from 1.
#
#   bin/run examples/pagerank.rb [--header] FILE [COUNT]

require_relative "support/edge_list"
require_relative "support/page_rank"

header = !ARGV.delete("--header").nil?
count = Integer(ARGV.fetch(1, "10"), 10, exception: false)
unless ARGV.size.between?(1, 2) && count&.positive?
  abort "usage: pagerank.rb [--header] FILE [COUNT], to show so many nodes; --header passes over the first link"
end

begin
  start = File.binread(ARGV[0], 64) if File.file?(ARGV[0]) # a pipe cannot be read twice
  is_matrix = start.to_s.delete("\0").match?(/\APK\x03|%MatrixMarket/in)
  edges = EdgeList.new(ARGV[0], header:) unless is_matrix
  graph = is_matrix ? Curium::Sparse.load(ARGV[0]) : edges.matrix
rescue TextFile::Error, Curium::FileError, SystemCallError => e
  abort "pagerank.rb: #{e.message}"
end
size = graph.shape.first
abort "pagerank.rb: a graph's matrix is square, not #{graph.shape}" unless size.positive? && graph.shape == [size, size]
weights = Curium::DFloat.cast(graph.data) if graph.data.respond_to?(:>=)
unless weights && (~(weights.eq(0) | ((weights >= 1e-150) & (weights <= 1e150)))).none?
  abort "pagerank.rb: each weight must be real, and either 0 or from 1e-150 to 1e150"
end

puts "#{size} nodes and #{graph.nnz} links, on #{Curium.device}"
ranks, nodes = PageRank.new(graph.with_data(weights).transpose).ranks.topk([count, size].min)
ranks.to_a.zip(nodes.to_a) do |rank, node|
  name = edges ? edges.names[node].gsub(/\p{Cc}/) { _1.dump[1...-1] } : node + 1 # a terminal would obey them
  puts format("%<rank>.6f  %<name>s", rank:, name:)
end
