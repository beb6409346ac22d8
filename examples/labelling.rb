# frozen_string_literal: true

# Finds the clusters of a random grid, as in site percolation, with Curium.parallel.
#
#   bin/run examples/labelling.rb [SIDE [DENSITY]]

require_relative "support/components"

side = Integer(ARGV.fetch(0, "2048"), 10, exception: false)
density = Float(ARGV.fetch(1, 0.6), exception: false)
unless side&.between?(1, 32_768) && density&.between?(0, 1)
  abort "usage: labelling.rb [SIDE [DENSITY]], with a side from 1 to 32768 and a density from 0 to 1"
end

Curium::NArray.srand(1)
labels = Components.label(Curium::SFloat.new(side, side).rand < density)
sizes = Curium::Int32.zeros(labels.max + 1)
Curium.parallel(side, side) { |i, j| sizes.atomic_add(labels[i, j], 1) unless labels[i, j].zero? }

spanning = (labels[0, true].to_a & labels[-1, true].to_a) - [0]
puts "#{sizes.size - 1} clusters; the largest has #{sizes.max} of #{side * side} sites"
puts "#{spanning.empty? ? 'none' : spanning.size} of them joins the top to the bottom"
