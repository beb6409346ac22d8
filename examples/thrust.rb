# frozen_string_literal: true

# Calls a file of Thrust code on Curium's arrays. The first run builds it, which takes some seconds.
#
#   bin/run examples/thrust.rb

require "curium"

vectors = Curium::Native.compile(File.join(__dir__, "thrust/vectors.cu"),
                                 functions: { count_above: [%i[pointer size_t float], :size_t],
                                              keep_best: [%i[pointer pointer size_t], :size_t] })

players = Curium::Int32[2, 0, 1, 2, 0, 1, 2]
scores = Curium::SFloat[14, 20, 38, 46, 99, 88, 7]
puts "On #{Curium.device}, #{vectors.count_above(scores, scores.size, 40)} scores are above 40."

count = vectors.keep_best(players, scores, scores.size)
puts "Best scores: #{players[0...count].to_a.zip(scores[0...count].to_a).to_h}"
