# frozen_string_literal: true

# Real models with random weights, beside the same in PyTorch. A case that is compiled meets torch.compile in a CUDA
# graph, and any other, eager PyTorch. The training step meets both.

require_relative "../support/network_cases"

BATCH = [Settings.scaled(64, 16), Settings.scaled(128, 4)].freeze
IMAGES = [Settings.scaled(64, 16), 3, *[Settings.scaled(224, 7)] * 2].freeze
HEADS = [Settings.scaled(4, 4), 16, Settings.scaled(2048, 32), 64].freeze

def resnet_cases
  precisions = { "" => ["SFloat", false], "_tf32" => ["SFloat", true], "_half" => ["BFloat", false] }
  precisions.flat_map do |name, (type, tf32)|
    [false, true].map do |backward|
      ["resnet#{'_gradient' if backward}#{name}", { kind: :resnet, type:, tf32:, size: IMAGES, backward:, bar: 1.15 }]
    end
  end.to_h
end

def attention_cases
  [false, true].product([false, true]).to_h do |causal, backward|
    ["#{'causal_' if causal}attention#{'_gradient' if backward}",
     { kind: :attention, type: "BFloat", size: HEADS, causal:, backward:, bar: 1.2 }]
  end
end

# The training step comes first, while the peak of memory is its own.
CASES = {
  "training" => { kind: :training, type: "BFloat", size: [Settings.scaled(8, 4), Settings.scaled(1024, 16)],
                  compiled: true, bar: 1.1 },
  "token" => { kind: :token, type: "SFloat", bar: 1 },
  "query" => { kind: :embed, type: "SFloat", size: [1, 16], bar: 1 },
  "compiled_token" => { kind: :token, type: "HFloat", compiled: true, bar: 1 },
  "compiled_query" => { kind: :embed, type: "HFloat", size: [1, 16], compiled: true, bar: 1 },
  "compiled_batch" => { kind: :embed, type: "HFloat", size: BATCH, compiled: true, bar: 1 },
  **resnet_cases, **attention_cases
}.freeze

# A compiled function is called until its periodic traces have become rare.
def warm_ups_for(settings)
  return 3 unless settings[:compiled]

  Settings.scaled(settings[:kind] == :training ? 64 : 512, 64)
end

# @return [Hash{String => Clock::Times}]
def race(contest, name, settings)
  type = Curium.const_get(settings[:type])
  shapes, config, arguments, work = NetworkCases.public_send(settings[:kind], **settings, type:)
  work = Curium.compile(&work) if settings[:compiled]
  first = work.call(*arguments)
  Curium.synchronize
  warm_ups_for(settings).times { work.call(*arguments).then { _1.evaluate if _1.is_a?(Curium::NArray) } }
  options = { result: -> { first }, tolerance: type == Curium::SFloat ? 0.01 : 0.05, turns: 9, runs: 3, repeats: 5 }
  contest.race(name, { shapes:, config:, **settings.except(:bar) }, **options) { work.call(*arguments) }
end

Contest.open("networks", %w[PyTorch torch.compile]) do |contest|
  table = Report.table("Milliseconds for a call", "Case", "Curium", "PyTorch", "torch.compile")
  Settings.chosen(CASES).each do |name, settings|
    times = settings[:tf32] ? Curium::Linalg.with_tf32 { race(contest, name, settings) } : race(contest, name, settings)
    own, *theirs = times.values.map(&:median)
    table.add(name, *times.values_at(Contest::OWN, "PyTorch", "torch.compile").map { _1 && (_1.median * 1e3) })
    Report.bar("#{name}: time over PyTorch's best", theirs.min&.then { own / _1 }, "×", at_most: settings[:bar])
    next unless name == "training"

    peaks = [Curium.stats[:peak_bytes], *contest.peak_bytes].map { _1 / 1e9 }
    table.add("its peak, in GB", *peaks, *[nil] * (3 - peaks.size))
    share = peaks.drop(1).min&.then { peaks.first / _1 }
    Report.bar("training: peak of memory over PyTorch's best", share, "×", at_most: 1.1)
  end
end
