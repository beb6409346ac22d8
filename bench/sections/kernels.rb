# frozen_string_literal: true

require_relative "../support/block_cases"
require_relative "../../examples/support/components"

SIDE = Settings.scaled(4096, 16)
SCHEDULE = { runs: 5, repeats: 4 }.freeze
SOURCE = File.read("#{__dir__}/../support/blocks.cu")
# A kernel rounds each operation, as Ruby does. So does the first of these, and the second contracts them to FMAs.
programs = [Curium::Program.new(SOURCE, options: ["--fmad=false"]), Curium::Program.new(SOURCE)]
names = %w[mandelbrot ray_marcher pricer median]
chosen = Settings.chosen([*names, "labelling"].to_h { [_1, true] }).keys

faults = []
over_cuda, over_numba = Contest.open("kernels", %w[Numba]) do |contest|
  table = Report.table("Milliseconds", "Case", "Curium", "CUDA C++", "With FMA", "Numba")
  (names & chosen).map do |name|
    one = BlockCases.public_send(name, SIDE)
    agreement = { random: name == "pricer", tolerance: Settings.small? ? 0.1 : 0.02 }
    own = Fingerprint.of(one.kernel.call)
    faults << name unless Fingerprint.agree?(own, Fingerprint.of(one.cuda.call(programs.first)), **agreement)
    times = contest.race(name, { side: SIDE }, turns: 3, **agreement, **SCHEDULE, &one.kernel)
    kernel, numba = times.values.map(&:median)
    cuda = programs.map { |program| Clock.times(**SCHEDULE, runs: 15) { one.cuda.call(program) }.median }
    table.add(name, *[kernel, *cuda, numba].map { _1 && (_1 * 1e3) })
    [[name, kernel / cuda.first], numba && (kernel / numba)]
  end.transpose
end
Report.check("the results agree with those of CUDA C++", faults)
Report.bar("each kernel's time over that of CUDA C++ with the same rounding", over_cuda.to_h, "×", at_most: 1.15)
Report.bar("the geometric mean of the times over Numba's", Report.geometric_mean(over_numba.to_a), "×", at_most: 1)

over_cupy = Contest.open("labelling", %w[CuPy]) do |contest|
  table = Report.table("Milliseconds to label #{SIDE} by #{SIDE} pixels", "Density", "Curium", "CuPy")
  (chosen.include?("labelling") ? [0.3, 0.6, 0.9] : []).to_h do |density|
    image = (Workloads.uniform([SIDE, SIDE], 1) < density).evaluate
    times = contest.race("labelling", { side: SIDE, density: }, turns: 3, runs: 5, tolerance: 1e-12) do
      Components.label(image)
    end
    own, theirs = times.values.map { _1.median * 1e3 }
    table.add(density, own, theirs)
    ["density #{density}", theirs && (own / theirs)]
  end
end
Report.bar("labelling's time over CuPy's", over_cupy, "×", at_most: 3)
