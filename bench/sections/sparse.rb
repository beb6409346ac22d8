# frozen_string_literal: true

# Sparse products and whole iterative programs: on a GPU beside CuPy, and on one CPU thread beside SciPy.

require_relative "../support/workloads"
require_relative "../../examples/support/page_rank"

ON_GPU = ENV.fetch("CURIUM_DEVICE") != "cpu"
LIBRARY = ON_GPU ? "CuPy" : "NumPy"
Machine.use_one_processor unless ON_GPU

SIDE = Settings.scaled(2048, 32)
EDGES = Settings.scaled(2**26, 2**12)
COLUMNS = 16
# A whole solve takes some 4,000 iterations, which is minutes on one thread.
CG_SIDE = ON_GPU ? SIDE : SIDE / 4

def poisson(side)
  line = Curium::Sparse.diags([-1, 2, -1], [-1, 0, 1], shape: [side, side])
  Curium::Sparse.kron(line, Curium::Sparse.eye(side)) + Curium::Sparse.kron(Curium::Sparse.eye(side), line)
end

# The longest of its rows has a quarter of the columns, and most have a few.
def skewed_graph
  nodes = EDGES / 16
  rows, columns = [[1, 2], [2, 1]].map do |salt, squarings|
    share = Workloads.uniform([EDGES], salt).cast_to(Curium::DFloat)
    (squarings.times.reduce(share) { |each, _| each * each } * nodes).cast_to(Curium::Int64)
  end
  Curium::Sparse.from_triplets(rows, (columns + (Curium::Int64.new(EDGES).seq % 61)) % nodes, 1, shape: [nodes, nodes])
end

MATRICES = Hash.new { |all, name| all[name] = name == "grid" ? poisson(SIDE) : skewed_graph }
CASES = {
  **%w[grid graph].product([1, COLUMNS], %w[SFloat DFloat]).to_h do |matrix, width, type|
    ["#{matrix}_#{width == 1 ? 'vector' : 'matrix'}_#{type.downcase}", { kind: "product", matrix:, width:, type: }]
  end,
  "pagerank" => { kind: "pagerank", matrix: "graph" }, "cg" => { kind: "cg", matrix: "grid", side: CG_SIDE }
}.freeze

def work_for(kind:, matrix:, width: nil, type: nil, side: nil)
  return poisson(side).then { |a| -> { Curium::Sparse.cg(a, Curium::DFloat.ones(side * side), rtol: 1e-6) } } if side
  return -> { PageRank.new(MATRICES[matrix]).ranks } if kind == "pagerank"

  a = MATRICES[matrix].cast_to(Curium.const_get(type))
  factor = Workloads.uniform([a.shape.last, *(width if width > 1)], 3).cast_to(a.dtype).evaluate
  -> { a.dot(factor) }
end

products, programs = Contest.open("sparse", [LIBRARY]) do |contest|
  table = Report.table("Milliseconds, in the median run", "Case", "Curium", ON_GPU ? "CuPy" : "SciPy", "Ratio")
  ratios = Settings.chosen(CASES).map do |name, settings|
    is_quick = ON_GPU && settings[:kind] == "product"
    schedule = is_quick ? { turns: 3, runs: 5, repeats: 10 } : { turns: 1, runs: 3, warm_ups: 1 }
    # The first results land on new pages, which cost as much as this product does.
    schedule.update(runs: 9, warm_ups: 40) if !ON_GPU && name.start_with?("grid_vector")
    times = contest.race(name, { side: SIDE, edges: EDGES, **settings }, **schedule, &work_for(**settings))
    own, theirs = times.values.map { _1.median * 1e3 }
    [name, theirs && (own / theirs)].tap { table.add(name, own, theirs, _1.last) }
  end
  ratios.partition { |name, _| CASES[name][:kind] == "product" }.map(&:to_h)
end
Report.bar("each product's time over the peer's", products, "×", at_most: ON_GPU ? 1.1 : 1.2)
Report.bar("each whole program's time over the peer's", programs, "×", at_most: ON_GPU ? 1 : 1.2)
