# frozen_string_literal: true

# One number of elements, cut into rows of every length, and then into a few lengths of columns.

require_relative "../support/workloads"

SIZE = Settings.scaled(Curium.device.cpu? ? 2**22 : 2**26, 2**8)
EXPONENT = SIZE.bit_length - 1
OPERATIONS = %w[sort argsort cumsum].freeze
TABLE = Report.table("Milliseconds for #{SIZE} SFloat elements, in the best of five runs", "Shape", *OPERATIONS)

def measure(shape, axis)
  matrix = Workloads.uniform(shape, 1)
  times = OPERATIONS.map { |name| Clock.times(runs: 5, warm_ups: 1) { matrix.public_send(name, axis:) }.min * 1e3 }
  times.tap { TABLE.add("#{shape.join('×')}, axis #{axis}", *times) }
end

long = measure([1, SIZE], 1)
ratios = (2...EXPONENT).step(2).to_h do |power|
  ["rows of #{1 << power}", measure([SIZE >> power, 1 << power], 1).zip(long).map { |time, of_one| time / of_one }.max]
end
[2, EXPONENT / 2, EXPONENT - 2].each { measure([1 << _1, SIZE >> _1], 0) }
Report.bar("each time over that of one long row", ratios, "×", at_most: 2)
