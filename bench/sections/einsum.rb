# frozen_string_literal: true

require_relative "../support/workloads"

ON_GPU = !Curium.device.cpu?
LIBRARY = ON_GPU ? "CuPy" : "NumPy"

# The subscripts, and the length of each letter. All are in single precision, without TF32.
CONTRACTIONS = {
  "attention_scores" => ["bqhd,bkhd->bhqk", { b: 8, h: 16, q: 1024, k: 1024, d: 64 }],
  "attention_values" => ["bhqk,bkhd->bqhd", { b: 8, h: 16, q: 1024, k: 1024, d: 64 }],
  "head_projection" => ["bqm,hdm->bhqd", { b: 8, h: 16, q: 1024, m: 1024, d: 64 }],
  "decoding_scores" => ["bhd,bhkd->bhk", { b: 32, h: 32, k: 2048, d: 128 }],
  "linear_attention" => ["bhqd,bhkd,bhke->bhqe", { b: 8, h: 16, q: 4096, k: 4096, d: 64, e: 64 }],
  "mps_overlap" => ["ab,asc,bsd->cd", { a: 1024, b: 1024, c: 1024, d: 1024, s: 4 }],
  "dmrg_step" => ["awb,bstd,wusx,xvty,cyd->auvc",
                  { a: 512, b: 512, c: 512, d: 512, s: 2, t: 2, u: 2, v: 2, w: 5, x: 5, y: 5 }],
  "trg_plaquette" => ["abi,bcj,cdk,dal->ijkl", { a: 48, b: 48, c: 48, d: 48, i: 48, j: 48, k: 48, l: 48 }],
  "four_index_transform" => ["pi,qj,ijkl,rk,sl->pqrs", { i: 80, j: 80, k: 80, l: 80, p: 80, q: 80, r: 80, s: 80 }],
  "cp_gradient" => ["ijk,jr,kr->ir", { i: 512, j: 512, k: 512, r: 32 }]
}.freeze

# A CPU takes a quarter of each long axis, and --small a quarter of that.
def shortened(length)
  length /= 4 if !ON_GPU && length >= 16
  length >= 16 ? Settings.scaled(length, 4) : length
end

# @return [Array<Float>] the median milliseconds, in Curium and in the peer
def measure(contest, name, subscripts, lengths)
  shapes = subscripts[/[^-]*/].split(",").map { |letters| letters.chars.map { shortened(lengths.fetch(_1.to_sym)) } }
  operands = shapes.each_with_index.map { |shape, salt| Workloads.uniform(shape, salt, -1.0, 1.0) }
  times = contest.race(name, { subscripts:, shapes: }, turns: 3, warm_ups: 3, runs: 7) do
    Curium.einsum(subscripts, *operands).evaluate
  end
  times.values.map { _1.median * 1e3 }
end

ratios = Contest.open("einsum", [LIBRARY]) do |contest|
  table = Report.table("Milliseconds, in the median run", "Contraction", "Curium", LIBRARY, "Ratio")
  Settings.chosen(CONTRACTIONS).map do |name, (subscripts, lengths)|
    own, theirs = measure(contest, name, subscripts, lengths)
    (theirs && (own / theirs)).tap { table.add(name, own, theirs, _1) }
  end
end
Report.bar("the times over CuPy's, on geometric mean", Report.geometric_mean(ratios), "×", at_most: 1) if ON_GPU
