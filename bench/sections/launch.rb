# frozen_string_literal: true

# Curium's call checks its arguments. CuPy's RawKernel does not.

SOURCE = <<~CUDA
  extern "C" __global__ void saxpy(float a, const float* x, float* y, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  }
CUDA
SIZE = 1024
LAUNCHES = 500 # few enough for the driver's queue, so that the host waits for the GPU only at the end

program = Curium::Program.new(SOURCE)
kernel = program[:saxpy]
x = Curium::SFloat.ones(SIZE).evaluate
y = count = nil

cases = Settings.chosen(
  "with_a_grid" => proc { kernel.call(2.0, x, y, SIZE, grid: 4, block: 256) },
  "with_no_grid" => proc { program.saxpy(2.0, x, y, SIZE) },
  "changing" => proc { kernel.call((count += 1) & 1, x, y, SIZE, grid: 4, block: 256) }
)

ratios = Contest.open("launch", %w[CuPy]) do |contest|
  table = Report.table("Microseconds for a launch, in the median run of #{LAUNCHES}", "Case", "Curium", "CuPy")
  cases.to_h do |name, work|
    y = Curium::SFloat.zeros(SIZE).evaluate
    count = 0
    times = contest.race(name, { source: SOURCE, size: SIZE }, result: -> { work.call.then { y } },
                                                               turns: 15, runs: 10, repeats: LAUNCHES, &work)
    own, theirs = times.values.map { _1.median * 1e6 }
    table.add(name, own, theirs)
    [name, theirs && (own / theirs)]
  end
end
Report.bar("each launch's time over CuPy's", ratios, "×", at_most: 1)
