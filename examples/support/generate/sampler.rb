# frozen_string_literal: true

require "curium"

# Draws a token from a model's scores, on their device. Its settings apply in transformers' order.
class Sampler
  # @param temperature [Float] divides the scores; 0 always takes the best
  # @param top_k [Integer] how many of the best are kept; 0 keeps all
  # @param top_p [Float] of those, the fewest whose probabilities reach this sum are kept
  def initialize(temperature: 0.0, top_k: 0, top_p: 1.0)
    @temperature = temperature
    @top_k = top_k
    @top_p = top_p
  end

  # @param logits [Curium::NArray] [vocabulary]
  # @param draw [Float] uniform, from 0 to 1
  # @return [Curium::NArray] the token, [1]
  def pick(logits, draw)
    return logits.topk(1).last if @temperature.zero?

    scores, tokens = logits.topk(@top_k.between?(1, logits.size) ? @top_k : logits.size)
    scores = Curium::DFloat.cast(scores)
    totals = Curium::NMath.exp((scores - scores[0..0]) / @temperature).cumsum
    kept = totals[first_reaching(totals, totals[-1..] * @top_p)]
    tokens[first_reaching(totals, kept * draw)]
  end

  private

  def first_reaching(totals, level) = Curium::Int32.cast(totals < level).sum(keepdims: true)
end
