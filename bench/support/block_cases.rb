# frozen_string_literal: true

require_relative "blocks"
require_relative "workloads"

# Each of Blocks on data of some size: as a kernel, in plain Ruby, and in CUDA C++.
module BlockCases
  # +ruby+ gives its results as an Array. +cuda+ takes the Program of blocks.cu.
  Case = Struct.new(:kernel, :ruby, :cuda)

  class << self
    include Curium

    def mandelbrot(side)
      on_grid(:mandelbrot, Int64, DFloat.new(side).seq(-2, 2.6 / side), DFloat.new(side, 1).seq(-1.3, 2.6 / side))
    end

    def ray_marcher(side)
      across = SFloat.cast(DFloat.new(side).seq(-1, 2.0 / side))
      on_grid(:ray_marcher, SFloat, across, across.reshape(side, 1))
    end

    def pricer(side)
      spots = DFloat.new(side * side / 16).fill(100).evaluate
      kernel = Curium.kernel(&block = Blocks.pricer)
      Case.new(-> { kernel.call(spots) }, -> { Array.new(spots.size) { block.call(100.0) } },
               ->(program) { DFloat.new(spots.size).tap { program.pricer(_1, spots, spots.size) } })
    end

    def median(side)
      image = Workloads.uniform([side * side], 1)
      filtered = image.new_zeros.evaluate
      pixels = nil
      Case.new(-> { Curium.parallel(side, side, &Blocks.median(image, filtered, side)) || filtered },
               -> { [].tap { each_index(side, &Blocks.median(pixels ||= image.to_a, _1, side)) } },
               ->(program) { filtered.tap { program.median(_1, image, side) } })
    end

    private

    def on_grid(name, type, across, down)
      Curium.evaluate(across, down)
      kernel = Curium.kernel(&block = Blocks.public_send(name))
      result = type.zeros(down.size * across.size)
      Case.new(-> { kernel.call(across, down) },
               -> { across.to_a.then { |row| down.flatten.to_a.flat_map { |y| row.map { block.call(_1, y) } } } },
               ->(program) { result.tap { program[name].call(_1, across, down, across.size) } })
    end

    def each_index(side) = side.times { |i| side.times { |j| yield i, j } }
  end
end
