# frozen_string_literal: true

# Integrates exp(-x^2) by the midpoint rule, with Curium and in plain Ruby.

require "curium"

POINTS = 10_000_000
WIDTH = 12.0 / POINTS
START = -6 + (WIDTH / 2)

def with_curium
  x = Curium::DFloat.new(POINTS).seq(START, WIDTH)
  Curium::NMath.exp(-x * x).sum * WIDTH # one kernel, and no array is stored
end

def in_plain_ruby
  POINTS.times.sum do |i|
    x = START + (i * WIDTH)
    Math.exp(-x * x)
  end * WIDTH
end

def report(name)
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  result = yield
  elapsed = Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
  puts format("%<name>-11s %<result>.12f in %<ms>8.2f ms", name:, result:, ms: elapsed * 1000)
end

puts "Curium #{Curium::VERSION} on #{Curium.device}"
puts "The integral of exp(-x^2) from #{POINTS} points; the square root of pi is #{Math.sqrt(Math::PI).round(12)}"
with_curium # the first call starts the device and compiles the kernel
report("Curium") { with_curium }
report("plain Ruby") { in_plain_ruby }
