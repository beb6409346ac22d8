# frozen_string_literal: true

# Times all_reduce on your own cluster. With --torch, it also times torch.distributed in the same ranks, which across
# hosts needs MASTER_ADDR set to rank 0's.
#
#   mpirun -n 8 bin/run bench/cluster.rb [--torch]

require_relative "support/clock"
require_relative "support/report"

abort "usage: mpirun -n RANKS bin/run bench/cluster.rb [--torch]" unless (ARGV - ["--torch"]).empty?
WORLD = Curium::Distributed.init
abort "cluster.rb needs two ranks or more; start it with mpirun or srun" if WORLD.size == 1
$stdout.reopen(File::NULL) unless WORLD.rank.zero?
Settings.current = Settings.new(small: false, without: [], cases: [])

MEGABYTES = [1 / 64.0, 1, 16, 256].freeze
SCHEDULE = { runs: 7, repeats: 3 }.freeze

# What each rank sends in a ring, over the array's size.
def ring_share(ranks) = 2.0 * (ranks - 1) / ranks

def own_seconds(megabytes)
  array = Curium::SFloat.new((megabytes * (2**18)).to_i).fill(WORLD.rank + 1).evaluate
  abort "all_reduce gave a wrong sum" unless WORLD.all_reduce(array).eq((1..WORLD.size).sum).all?
  WORLD.all_reduce(Clock.times(**SCHEDULE) { WORLD.all_reduce(array) }.median, :max)
end

def torch_seconds
  env = { "MASTER_ADDR" => "127.0.0.1", "MASTER_PORT" => "29512" }.reject { |name, _| ENV.key?(name) }
  env.update("RANK" => WORLD.rank.to_s, "WORLD_SIZE" => WORLD.size.to_s)
  arguments = [WORLD.device, *SCHEDULE.values, *MEGABYTES].map(&:to_s)
  output = IO.popen(env, ["python3", "-B", "#{__dir__}/peers/all_reduce.py", *arguments], &:read)
  WORLD.all_reduce(output.lines.last.to_s.split.map { Float(_1) }, :max)
end

own = MEGABYTES.map { own_seconds(_1) }
theirs = ARGV.empty? ? [] : torch_seconds
table = Report.table("all_reduce of SFloat, on #{WORLD.size} ranks", "MB", "ms", "GB/s sent", "PyTorch's ms")
MEGABYTES.zip(own, theirs) do |megabytes, seconds, peer|
  table.add(megabytes, seconds * 1e3, ring_share(WORLD.size) * megabytes * (2**20) / seconds / 1e9,
            peer && (peer * 1e3))
end
model = Report.table("A model, not a measurement: the last size in a ring whose links are as fast as these", "Ranks",
                     "ms")
[8, 64].each { model.add(_1, own.last * 1e3 * ring_share(_1) / ring_share(WORLD.size)) }
Report.bar("the last size's time over PyTorch's", theirs.last&.then { own.last / _1 }, "×", at_most: 1.1)
puts Report.results[:bars].map { Report.line_for(_1) }
