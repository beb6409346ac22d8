# frozen_string_literal: true

# One element should cost about the same on this device as on the CPU, and at any size of array.

COUNT = Settings.scaled(100_000, 100)
TABLE = Report.table("Microseconds for an element, in the best of three runs", "Access", "Elements", "Time")

# Each run gets a newly computed array.
def per_element(name, size)
  times = Array.new(3) { Curium::DFloat.new(size).seq.evaluate.then { |array| Clock.seconds { yield array } } }
  (times.min * 1e6 / COUNT).tap { TABLE.add("#{name}, #{Curium.device}", size, _1) }
end

def reading = per_element("a[i]", COUNT) { |array| COUNT.times { array[_1] } }

def updating(size)
  per_element("a[i] = a[i - 1] + 1", size) { |array| (1...COUNT).each { array[_1] = array[_1 - 1] + 1 } }
end

Report.bar("a read's time over the CPU's", reading / Curium.with_device("cpu") { reading }, "×", at_most: 1.5)
Report.bar("an update's time in 1,000 times as many elements", updating(1000 * COUNT) / updating(COUNT), "×",
           at_most: 1.5)
