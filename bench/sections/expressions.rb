# frozen_string_literal: true

require_relative "../support/expressions"

# Half types round at every step here, and only at the end of a kernel under torch.compile.
HALF_TOLERANCE = 0.02

def race(contest, name, expression)
  inputs = expression.inputs.map.with_index(1) { |(shape, *rest), salt| [shape, salt, *rest] }
  arrays = inputs.map { Expressions.array(*_1) }
  tolerance = inputs.any? { _1.last.end_with?("16") } ? HALF_TOLERANCE : Fingerprint::TOLERANCE
  contest.race(name, { inputs: }, tolerance:, turns: 1, runs: 11, repeats: 10, patience: 0.3) do
    results = [expression.body.call(*arrays)].flatten
    Curium.evaluate(*results)
    results.first
  end
end

def over(peer, results) = results.transform_values { |times| times[peer]&.then { times[Contest::OWN] / _1 } }

results = Contest.open("expressions", %w[PyTorch torch.compile]) do |contest|
  table = Report.table("Milliseconds for one of ten calls in a row", "Expression", "Curium", *contest.libraries)
  Settings.chosen(Expressions::ALL).to_h do |name, expression|
    medians = race(contest, name, expression).transform_values(&:median)
    table.add(name, *medians.values.map { _1 * 1e3 })
    [name, medians]
  end
end

groups, tops = %w[group_sum top].map { |prefix| results.select { |name, _| name.start_with?(prefix) } }
fused = over("torch.compile", results.except("attention", *groups.keys))
Report.bar("the times over torch.compile's, on geometric mean", Report.geometric_mean(fused.values), "×", at_most: 1)
Report.bar("each time over torch.compile's", fused, "×", at_most: 1.3)
Report.bar("each group sum over PyTorch's index_add", over("PyTorch", groups), "×", at_most: 3)
Report.bar("each topk over PyTorch's", over("PyTorch", tops), "×", at_most: 1)
