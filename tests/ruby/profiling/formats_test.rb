# frozen_string_literal: true

require "cgi/escape"
require "json"
require_relative "../test_helper"

class ProfileFormatsTest < CuriumTest
  HOSTILE = %(</script><img src=x onerror="alert(1)"> <!-- & 'é' \\ \u2028)

  on_each_device "the table has a row for each kernel, and the totals" do
    x = SFloat.new(1000).seq.evaluate
    table = Curium.profile { 2.times { (x + 1).evaluate } }.to_s

    assert_match(%r{^Kernels and copies +Calls +Total +Mean +Share +Moved +GB/s +Line$}, table)
    assert_match(/^a \+ 1 \[SFloat\] +2( +[\d.]+ [num]?s){2} +100.0% +16.0 kB +[\d.]+  \S+\.rb:\d+$/, table)
    ["Wall time", "Device idle", "Transfers", "Waits", "Compiling", "GC", "Peak memory"].each do |total|
      assert_match(/^#{total} +\d/, table)
    end
  end

  on_cpu "a long table is cut, and a label keeps to its line" do
    table = Curium.profile { 30.times { Curium.range("#{_1}\n\e[2J#{'x' * 100}") { nil } } }.to_s

    assert_equal 25, table.scan(/^\d+\\n\\e\[2Jx+\.\.\. /).size
    assert_match(/^and 5 more rows, /, table)
  end

  on_cpu "an empty profile can be printed and saved" do
    report = Curium.profile { nil }

    assert_match(/^Device time +0  0 kernels$/, report.to_s)
    assert_match(/\A#<Curium::Profile of cpu: 0 records in /, report.inspect)
    assert_empty events_of(report)
    assert_includes saved(report, "p.HTML"), "<canvas"
  end

  test "a C++ name is shortened only as far as it must be" do
    wording = Curium.const_get(:Profiling)::Wording
    name = "void cub::(anonymous namespace)::Sort<cub::Policy<(bool)1>, int>(int*, void (*)(int))"

    assert_equal(["cub::Sort<cub::Policy<(bool)1>, int>", "Sort<Policy<(bool)1>, int>", "Sort<...>"],
                 [40, 30, 20].map { wording.short_name(name, _1) })
  end

  test "figures have three digits" do
    units = Curium.const_get(:Profiling)::Units

    assert_equal(["12.0 ns", "1.00 ms", "10.0 ms", "999 ms", "5000 s"],
                 [1.2e-8, 9.996e-4, 9.996e-3, 0.999, 5e3].map { units.time(_1) })
    assert_equal(["999 B", "1.00 kB", "2.15 GB"], [999, 1000, 2**31].map { units.bytes(_1) })
    assert_equal ["1 copy", "1,234,567 copies"], [1, 1_234_567].map { units.count(_1, "copy", "copies") }
  end

  on_gpu "a trace links each launch to its kernel, on its stream's track" do
    x = SFloat.new(1000).seq.evaluate
    events = events_of(Curium.profile { [(x + 1).evaluate, Stream.new.use { x * 2 }] })
    slice_at = ->(flow) { events.find { _1[:ph] == "X" && _1.slice(:pid, :tid, :ts) == flow.slice(:pid, :tid, :ts) } }
    links = events.select { _1[:id] }.group_by { _1[:id] }.values.map { |ends| ends.map(&slice_at) }

    assert_equal([["launch a + 1", "a + 1"], ["launch a * 2", "a * 2"]], links.map { |ends| ends.map { _1[:name] } })
    assert_equal 2, links.map { track_of(_1.last, events) }.uniq.grep(/\Acuda:\d+ stream \d+\z/).size
    links.each do |launch, kernel|
      assert_match(/\Ahost thread \d+\z/, track_of(launch, events))
      assert_equal [8000, 3], [kernel[:args][:bytes], kernel[:args][:grid].size]
    end
  end

  on_cpu "in a trace, ranges that straddle get tracks of their own" do
    fiber = Fiber.new { Curium.range("second") { Fiber.yield } }
    report = Curium.profile do
      Curium.range("first") { Curium.range("inner") { DFloat.ones(2).sum }.then { fiber.resume } }
      fiber.resume
    end
    events = events_of(report)
    slices = events.select { _1[:ph] == "X" }
    tracks = slices.group_by { _1[:tid] }.values.map { |track| track.map { _1[:name] } }

    assert_equal [["first", "inner", "wait for a result"], ["sum(1)", "copy host to host"], ["second"]], tracks
    assert_equal "cpu passes", track_of(slices.find { _1[:cat] == "fused_kernel" }, events)
  end

  on_cpu "labels and paths stay text", signatures: false do
    report = Curium.profile { eval("Curium.range(HOSTILE) { nil }", binding, HOSTILE, 7) } # rubocop:disable Style/EvalWithLocation -- the path is the input
    page = saved(report, "p.html")
    data = JSON.parse(page[%r{<script id="data" type="application/json">(.*?)</script>}m, 1])

    assert_equal [HOSTILE, "#{HOSTILE}:7"], events_of(report).last.then { [_1[:name], _1[:args][:line]] }
    assert_equal [HOSTILE, "#{HOSTILE}:7"], data["rows"].first.values_at("name", "line")
    assert_includes page, "<span>#{CGI.escapeHTML(HOSTILE)}</span>"
    refute_match(/<img|<!--|<link|<script[^>]* src=|https?:|url\(/, page)
  end

  on_cpu "a label in any encoding arrives as UTF-8" do
    labels = { "é1".b => "é1", "é2".encode("ISO-8859-1") => "é2", "é3".encode("UTF-16LE") => "é3",
               "\xFF\0" => "\uFFFD\uFFFD", 4 => "4" }
    report = Curium.profile { labels.each_key { Curium.range(_1) { nil } } }

    assert_equal(labels.values, events_of(report).filter_map { _1[:name] if _1[:ph] == "X" })
  end

  on_cpu "a name that cannot be saved to is refused" do
    report = Curium.profile { nil }

    Dir.mktmpdir do |folder|
      assert_error(ArgumentError, /p\.txt.*\.html.*\.json/) { report.save("#{folder}/p.txt") }
      assert_error(FileError, %r{none/p\.json: No such file}) { report.save("#{folder}/none/p.json") }
      assert_empty Dir.children(folder)
    end
  end

  private

  def saved(report, name)
    Dir.mktmpdir do |folder|
      report.save("#{folder}/#{name}")
      File.read("#{folder}/#{name}", encoding: "UTF-8")
    end
  end

  def events_of(report) = JSON.parse(saved(report, "trace.json"), symbolize_names: true)[:traceEvents]

  def track_of(slice, events)
    events.select { _1[:ph] == "M" && _1[:pid] == slice[:pid] && [nil, slice[:tid]].include?(_1[:tid]) }
          .map { _1[:args][:name] }.join(" ")
  end
end
