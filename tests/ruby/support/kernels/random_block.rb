# frozen_string_literal: true

# Writes the source of a random block of two Integers and two Floats. Each of its loops ends, and its Integers stay far
# within 64 bits. It uses only operations that are exact, so a device must give Ruby's very bits.
class RandomBlock
  INTEGER_FORMS = [
    "(I + I)", "(I - I)", "(I * (I % 13))", "(I / D)", "(I % D)", "I.remainder(D)", "(I & I)", "(I | I)", "(I ^ I)",
    "(~I)", "(-I)", "I.abs", "(I << (I % 5 - 2))", "(I >> K)", "((I % 7) ** (I % 3))", "(B ? I : I)", "[I, I].min",
    "[I, I, I].max", "I.clamp(-50, 70)", "(I <=> I)", "I.gcd(I)", "I.succ", "I.bit_length", "I[K]", "I.divmod(D)[1]",
    "F.clamp(-99.0, 99.0).floor", "F.clamp(-99, 99).round", "(F % 50).ceil", "(F % 50).to_i", "cells[I % 4]",
    "(0...(I % 4)).sum { |e| e * I }", "(1..K).count { |e| (e + I).even? }", "(B && I || I)", "offset", "LIMIT",
    "((0..3).find { |e| e > I } || I)", "twice.(I)", "[I, I, I].sort[1]", "[3, I, 4][I % 3]"
  ].freeze
  FLOAT_FORMS = [
    "(F + N)", "(N - F)", "(F * N)", "(F / N)", "(F % 2.5)", "(F % -3)", "I.to_f", "I.fdiv(D)", "(-F)", "F.abs",
    "(F ** 2)", "Math.sqrt(F.abs)", "(B ? F : F)", "[F, F].max", "F.round(2)", "F.remainder(1.5)", "scale",
    "[F, F, N].sum", "(Complex(F, F) * Complex(F, 1.5)).imag", "Complex(F, N).abs2", "twice.(F)",
    "(Complex(F, F) / Complex(2.0, F)).real", "[F, F].each_with_index.sum { |e, at| e * at }"
  ].freeze
  # Which may be of either class.
  NUMBER_FORMS = ["I", "F", "(B ? I : F)", "(N + N)", "(N / D)", "(N * (I % 5))", "[N, N].min", "(-N)"].freeze
  TRUTH_FORMS = [
    "(N < N)", "(N >= N)", "(I == I)", "(N != N)", "I.even?", "I.zero?", "F.positive?", "N.integer?", "(!B)",
    "(B && B)", "(B || B)", "(B ^ B)", "I.between?(-5, I)", "(-3..I).cover?(N)", "[1, 2, 5].include?(I)", "F.finite?"
  ].freeze
  FORMS = { "I" => INTEGER_FORMS, "F" => FLOAT_FORMS, "N" => NUMBER_FORMS, "B" => TRUTH_FORMS }.freeze
  LEAVES = {
    "I" => %w[a b i j 0 1 2 (-3) 7 100], "F" => %w[x y u v 0.5 (-1.25) 3.0], "N" => %w[m a x 1 2.5],
    "B" => ["flag", "(a < b)", "true", "(x > 0)"], "D" => ["2", "3", "(-4)", "8", "(b | 1)", "(a % 6 - 1)"],
    "K" => %w[0 1 3 5]
  }.freeze

  # S is a statement, L one in a loop, and C a loop's own name.
  SIMPLE = [
    "i = I % 997", "j = I % 101 - 50", "u = F", "v += F", "m = N % 61", "flag = B", "i, j = j, I % 89", "u, v = v, u",
    "cells[I % 4] = I % 53", "cells[K % 4] += 1", "pair = [pair[1], F]", "u, v = pair"
  ].freeze
  COMPOUND = [
    "if B\nS\nelse\nS\nend", "unless B\nS\nend", "if B\nS\nelsif B\nS\nend",
    "case I % 6\nwhen 0, 1\nS\nwhen 2..3\nS\nelse\nS\nend", "case I % 3\nwhen 0\nS\nwhen 2\nS\nend",
    "(I % 4).times do |C|\ni = (i + C) % 499\nL\nend", "3.times do |C|\ncells[C] += C\nL\nend",
    "(-1..(I % 3)).each do |C|\nL\nj = C\nend", "(I % 5).downto(2) do |C|\nL\nend",
    "1.step(I % 9, 3) do |C|\nL\ni = C\nend", "[1, -2].each do |C|\nj += C\nL\nend",
    "0.5.step(2.0, 0.7) do |C|\nu += C\nL\nend", "C = 0\nwhile C < a % 4\nC += 1\nL\nend",
    "C = 3\nuntil C <= 0 || B\nC -= 1\nL\nend", "C = 0\nloop do\nbreak if (C += 1) > 3\nL\nend",
    "C = 0\nbegin\nC += 1\nL\nend while C < b % 3", "for C in 0...(I % 3)\nL\nend"
  ].freeze
  EXITS = ["break if B", "next if B", "next unless B"].freeze

  def initialize(seed)
    @random = Random.new(seed)
    @loops = 0
  end

  # It is to be evaluated where +offset+, +scale+, +twice+ and +LIMIT+ are defined.
  def source
    <<~RUBY
      proc do |a, b, x, y|
        i = a; j = 1; u = x; v = 0.0; m = 0; flag = false; cells = [0, b, 2, 3]; pair = [x, y]
        #{Array.new(3) { statement(2) }.join("\n")}
        [#{expand('I', 1)} + i + j + cells.sum, u, v + pair[0], m, flag]
      end
    RUBY
  end

  private

  def pick(list) = list.sample(random: @random)

  def expand(text, depth)
    text.gsub(/\b[IFNBDK]\b/) do |sort|
      is_leaf = depth.zero? || !FORMS.key?(sort) || @random.rand < 0.25
      is_leaf ? pick(LEAVES[sort]) : expand(pick(FORMS[sort]), depth - 1)
    end
  end

  def statement(depth)
    return expand(pick(SIMPLE), 2) if depth.zero? || @random.rand < 0.25

    form = expand(pick(COMPOUND).gsub(/\bC\b/, "c#{@loops += 1}"), 1)
    form.gsub(/^[SL]$/) do |sort|
      [*(expand(pick(EXITS), 1) if sort == "L" && @random.rand < 0.5), statement(depth - 1), statement(0)]
        .shuffle(random: @random).join("\n")
    end
  end
end
