# frozen_string_literal: true

# Ranks the nodes of a graph. The file is an edge list, or a Matrix Market or SciPy file with a link's weight at
# [from, to], whose nodes count from 1.
#
#   bin/run examples/pagerank.rb FILE [COUNT]

require_relative "support/edge_list"
require_relative "support/page_rank"

count = Integer(ARGV.fetch(1, "10"), 10, exception: false)
abort "usage: pagerank.rb FILE [COUNT], to show so many nodes" unless ARGV.size.between?(1, 2) && count&.positive?

begin
  is_matrix = File.binread(ARGV[0], 64).to_s.delete("\0").match?(/\APK\x03|%MatrixMarket/in)
  edges = EdgeList.new(ARGV[0]) unless is_matrix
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
  puts format("%<rank>.6f  %<name>s", rank:, name: edges&.names&.at(node) || (node + 1))
end
