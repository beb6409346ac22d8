# frozen_string_literal: true

# Prices path-dependent options by Monte Carlo, with a kernel that walks one path at each point.
#
#   bin/run examples/option_pricer.rb [PATHS]

require "curium"

SPOT = 100.0
STRIKE = 100.0
BARRIER = 130.0
RATE = 0.05
VOLATILITY = 0.2
DAYS = 252 # of one year

def normal = Math.sqrt(-2 * Math.log(1 - rand)) * Math.cos(2 * Math::PI * rand)

payoffs = Curium.kernel do |price|
  total = peak = 0.0
  DAYS.times do
    price *= Math.exp(((RATE - ((VOLATILITY**2) / 2)) / DAYS) + (VOLATILITY * Math.sqrt(1.0 / DAYS) * normal))
    total += price
    peak = price if price > peak
  end
  european = [price - STRIKE, 0.0].max
  [european, [(total / DAYS) - STRIKE, 0.0].max, peak < BARRIER ? european : 0.0]
end

def black_scholes
  below = ->(x) { Math.erfc(-x / Math.sqrt(2)) / 2 }
  d = (Math.log(SPOT / STRIKE) + RATE + ((VOLATILITY**2) / 2)) / VOLATILITY
  (SPOT * below[d]) - (STRIKE * Math.exp(-RATE) * below[d - VOLATILITY])
end

paths = Integer(ARGV.fetch(0, "200_000"), 10, exception: false)
abort "usage: option_pricer.rb [PATHS], with 2 to 100,000,000 paths" unless paths&.between?(2, 10**8)

Curium::NArray.srand(1)
%w[European Asian up-and-out].zip(payoffs.call(Curium::DFloat.new(paths).fill(SPOT))) do |name, payoff|
  value = payoff * Math.exp(-RATE)
  error = value.stddev / Math.sqrt(paths)
  puts format("%<name>-10s call: %<price>7.4f ± %<error>.4f", name:, price: value.mean, error:)
end
puts format("Black and Scholes give %.4f for the European one", black_scholes)
