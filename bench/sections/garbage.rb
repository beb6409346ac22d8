# frozen_string_literal: true

require_relative "../support/watch"
require_relative "../support/workloads"

RESULTS = Settings.scaled(Curium.device.cpu? ? 250 : 1000, 10)

source = Workloads.uniform([Settings.scaled(2**26, 16)], 1)
table = Report.table("Discarding results of #{source.byte_size >> 20} MiB", "Half", "Results", "Seconds", "Most GB")
early, late = %w[first second].map do |half|
  watch = Watch.new
  seconds = Clock.seconds { RESULTS.times { (source + 1).evaluate && watch.note } }
  table.add(half, RESULTS, seconds, watch.gigabytes)
  watch.gigabytes
end
Report.bar("the memory in the second half over that in the first", late / early, "×", at_most: 1.25)
