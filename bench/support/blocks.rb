# frozen_string_literal: true

# The blocks of sections/kernels.rb. blocks.cu and peers/kernels.py have the same algorithms.
module Blocks
  ESCAPE_LIMIT = 500
  MARCH_LIMIT = 128
  DAYS = 252
  DRIFT = (0.05 - 0.02) / DAYS
  SPREAD = 0.2 * Math.sqrt(1.0 / DAYS)

  class << self
    def mandelbrot
      proc do |re, im|
        x = y = 0.0
        count = 0
        while count < ESCAPE_LIMIT && (x * x) + (y * y) <= 4
          x, y = (x * x) - (y * y) + re, (2 * x * y) + im
          count += 1
        end
        count
      end
    end

    # The depth at which a ray meets a sphere, a torus or the floor.
    def ray_marcher
      proc do |u, v|
        scale = 1 / Math.sqrt((u * u) + (v * v) + 1)
        depth = 0.0
        MARCH_LIMIT.times do
          step = distance(u * scale * depth, v * scale * depth, (scale * depth) - 4)
          break if step < 1e-3 || depth > 50

          depth += step
        end
        depth
      end
    end

    # An Asian call's payoff on one path.
    def pricer
      proc do |price|
        total = 0.0
        DAYS.times do
          price *= Math.exp(DRIFT + (SPREAD * Math.sqrt(-2 * Math.log(1 - rand)) * Math.cos(2 * Math::PI * rand)))
          total += price
        end
        [(total / DAYS) - 100, 0.0].max
      end
    end

    # Of 5 by 5 pixels, by half of an exchange sort. The images are flat, so that they may be Ruby's Arrays.
    def median(image, filtered, side)
      proc do |i, j|
        window = Array.new(25) do |k|
          image[((i + (k / 5) - 2).clamp(0, side - 1) * side) + (j + (k % 5) - 2).clamp(0, side - 1)]
        end
        13.times do |a|
          (a + 1).upto(24) { |b| window[a], window[b] = window[b], window[a] if window[b] < window[a] }
        end
        filtered[(i * side) + j] = window[12]
      end
    end

    private

    def distance(x, y, z)
      ring = Math.sqrt((x * x) + (z * z)) - 2
      [Math.sqrt((x * x) + (y * y) + (z * z)) - 1, Math.sqrt((ring * ring) + (y * y)) - 0.25, y + 1.5].min
    end
  end
end
