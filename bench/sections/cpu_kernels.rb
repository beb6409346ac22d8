# frozen_string_literal: true

require_relative "../support/block_cases"

Machine.use_one_processor

SIDES = { "mandelbrot" => 256, "ray_marcher" => 256, "pricer" => 256, "median" => 192 }.freeze
CALLS = 20_000
SCALE = 2.0

table = Report.table("Milliseconds on one thread", "Case", "Kernel", "Plain Ruby", "Times as fast")
faults = []
speed_ups = Settings.chosen(SIDES).to_h do |name, side|
  one = BlockCases.public_send(name, Settings.scaled(side, 4))
  results = [one.kernel.call, Curium::DFloat.cast(one.ruby.call)].map { Fingerprint.of(_1) }
  faults << name unless Fingerprint.agree?(*results, random: name == "pricer", tolerance: name == "pricer" ? 0.3 : 0.02)
  measures = [-> { Clock.times(runs: 3, warm_ups: 1, &one.kernel).all }, -> { Clock.seconds(&one.ruby) }]
  own, ruby = Clock.in_turns(3, *measures).map { _1.median * 1e3 }
  table.add(name, own, ruby, ruby / own)
  [name, ruby / own]
end
Report.check("the results agree with Ruby's", faults)
Report.bar("each kernel's speed over that of its block in Ruby", speed_ups, "×", at_least: 10)

a, b = Array.new(2) { Curium::DFloat.new(64).seq.evaluate }
scale = @scale = SCALE
def scaled(number) = number * 2
kernels = { "a kernel" => Curium.kernel { |x, y| x > y ? x - y : y * 2 },
            "with a variable" => Curium.kernel { |x, y| x > y ? x - y : y * scale },
            "with a constant" => Curium.kernel { |x, y| x > y ? x - y : y * SCALE },
            "with an array" => Curium.kernel { |x, y| x > y ? x - y : y * b[2] },
            "with an instance variable" => Curium.kernel { |x, y| x > y ? x - y : y * @scale },
            "with a method" => Curium.kernel { |x, y| x > y ? x - y : scaled(y) } }
calls = { "a + b" => -> { a + b }, **kernels.transform_values { |kernel| -> { kernel.call(a, b) } } }
measures = calls.values.map { |work| -> { Clock.seconds(Settings.scaled(CALLS, 100)) { work.call && nil } } }
times = Clock.in_turns(15, *measures).map { _1.median * 1e6 }
table = Report.table("Microseconds of the host's time", "Call", "Time")
calls.keys.zip(times) { |name, time| table.add(name, time) }
ratios = kernels.keys.zip(times.drop(1).map { _1 / times.first }).to_h
Report.bar("each kernel's call over that of a + b", ratios, "×", at_most: 2)
