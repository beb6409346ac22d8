# frozen_string_literal: true

require_relative "../support/gradient_test_case"

# Random programs of smooth operations on views that overlap, against finite differences.
class RandomGradientsTest < GradientTestCase
  # Each V becomes a view of shape [2, 3], and each W one that can be written to.
  VALUES = ["V + V", "V * V", "NMath.sin(V) - V", "V / (2 + (V**2))", "V.cumsum(axis: 1)", "V.cumprod(axis: 0)",
            "V - V.mean(axis: 0)", "V * V.sum * 0.2", "V.dot(V.transpose).dot(V) * 0.1", "V.roll(1, axis: 1)",
            "NArray.hstack([V, V])[true, 2..4]", "V.pad(1, mode: :reflect)[0..1, 2..]", "V[1, 2]", "0.25"].freeze
  WRITABLE = ["N[0..1, 0..2]", "N[1.., 1..]", "N[(2..1) % -1, [3, 0, 1]]", "N.transpose[1..2, true]", "N[[2, 2], 1..]",
              "N.reshape(2, 6)[true, (0..) % 2]", "N.flatten[3..8].reshape(2, 3)"].freeze
  READ_ONLY = ["N[1, 1..].broadcast_to(2, 3)", "N.diagonal[:new, true].broadcast_to(2, 3)"].freeze
  STATEMENTS = ["W.store(NMath.tanh(DFloat.ones(1) * (X)))", "W.inplace * NMath.cos(DFloat.ones(1) * (X))",
                "W.inplace + (X)", "N.scatter_add(Int32[[5, 0, 5], [11, 5, 0]], X)", "N = N * NMath.cos(N)",
                "N = N.dup", "N[1, 2] = V.mean", "N.evaluate", "N = N.transpose.dup.reshape(3, 4)"].freeze

  def program(seed)
    random = ::Random.new(seed)
    choices = { "X" => VALUES, "V" => WRITABLE + READ_ONLY, "W" => WRITABLE, "N" => %w[a b c] }
    source = Array.new(6) { STATEMENTS.sample(random:) }.join("\n")
    choices.reduce(source) { |text, (mark, texts)| text.gsub(/\b#{mark}\b/) { texts.sample(random:) } }
  end

  def check(seeds)
    seeds.each do |seed|
      source = "proc do |a, b|\nc = DFloat.zeros(3, 4)\n#{program(seed)}\n[a, b, c]\nend"
      assert_derivatives(spread(3, 4, seed:), spread(3, 4, seed: seed + 1), name: source, &instance_eval(source))
    end
  end

  on_cpu("random programs have their derivatives", signatures: false) { check(1..40) }
  on_gpu("random programs have their derivatives", signatures: false) { check(1..2) }
end
