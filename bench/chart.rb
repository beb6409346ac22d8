# frozen_string_literal: true

# Draws the workloads of a saved run as an SVG: a dot for each library's time, on a logarithmic scale.
#
#   bin/run bench/run.rb --save results.json workloads
#   bin/run bench/chart.rb results.json > docs/performance.svg

require "cgi/escape"
require "json"

COLOURS = { "CuPy" => "#009e73", "PyTorch" => "#999999", "torch.compile" => "#0072b2", "Curium" => "#d55e00" }.freeze
TICKS = [0.1, 0.3, 1, 3, 10, 30, 100].freeze
LEFT = 130
TOP = 70
WIDTH = 600
ROW = 22

def across(milliseconds) = (LEFT + (WIDTH * Math.log(milliseconds / TICKS.first, TICKS.last / TICKS.first))).round(1)
def down(row) = TOP + (ROW * row)

def tag(name, content = nil, **attributes)
  listed = attributes.map { |key, value| %(#{key.to_s.tr('_', '-')}="#{value}") }
  "<#{name} #{listed.join(' ')}>#{CGI.escapeHTML(content.to_s)}</#{name}>"
end

def rule(from, to) = tag("line", x1: from[0], y1: from[1], x2: to[0], y2: to[1], stroke: "#e4e4e4")

# Curium's is a ring, so that a peer with the same time shows through it.
def dot(library, centre)
  colour = COLOURS.fetch(library)
  look = library == "Curium" ? { r: 6, fill: "none", stroke: colour, stroke_width: 2.5 } : { r: 4, fill: colour }
  tag("circle", cx: centre[0], cy: centre[1], **look)
end

def legend
  COLOURS.keys.reverse.each_with_index.map do |library, index|
    left = LEFT + (130 * index)
    [dot(library, [left, 42]), tag("text", library, x: left + 12, y: 46)]
  end
end

def scale(rows)
  TICKS.map do |tick|
    [rule([across(tick), down(-0.5)], [across(tick), down(rows - 0.5)]),
     tag("text", tick, x: across(tick), y: down(rows) + 6, text_anchor: "middle")]
  end
end

def line_for(times, row)
  dots = COLOURS.keys.filter_map { dot(_1, [across(times[_1]), down(row)]) if times[_1] }
  [rule([LEFT, down(row)], [LEFT + WIDTH, down(row)]),
   tag("text", times["Workload"], x: LEFT - 10, y: down(row) + 4, text_anchor: "end"), dots]
end

abort "usage: bin/run bench/chart.rb RESULTS.json" unless ARGV.one?
saved = JSON.load_file(ARGV.first).fetch("workloads") { abort "#{ARGV.first} has no run of the section workloads" }
columns, rows = saved["tables"].first.values_at("columns", "rows")
size = { width: LEFT + WIDTH + 30, height: down(rows.size + 1) }

title = "Milliseconds for one call, on #{saved.dig('machine', 'gpu')}"
lines = rows.each_with_index.map { |cells, row| line_for(columns.zip(cells).to_h, row) }

puts %(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 #{size.values.join(' ')}" style="font: 13px sans-serif">),
     tag("rect", **size, fill: "white"), tag("text", title, x: LEFT, y: 20, font_weight: "bold"),
     legend, scale(rows.size), lines, "</svg>"
