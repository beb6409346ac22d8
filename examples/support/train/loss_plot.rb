# frozen_string_literal: true

# Draws losses against epochs as an SVG picture, on a logarithmic scale.
class LossPlot
  LEFT = 70
  RIGHT = 610
  TOP = 40
  BOTTOM = 350
  COLOURS = %w[#0072b2 #d55e00].freeze
  FLOOR = 1e-6

  # @param curves [Hash{String => Array<Float>}] a loss for each epoch, by the name to show
  def initialize(curves)
    @curves = curves
    @epochs = curves.values.first.size
    low, high = curves.values.flatten.map { Math.log10([_1, FLOOR].max) }.minmax
    @decades = low.floor..[high.ceil, low.floor + 1].max
  end

  def to_svg
    <<~SVG
      <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400" font-family="sans-serif" font-size="13">
      <title>Loss by epoch</title>
      <rect width="640" height="400" fill="white"/>
      #{[*grid, *ticks, *@curves.each_with_index.map { |(name, losses), n| curve(name, losses, n) }].join("\n")}
      <text x="#{(LEFT + RIGHT) / 2}" y="390" text-anchor="middle">epoch</text>
      <text transform="translate(16 #{(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">cross-entropy</text>
      </svg>
    SVG
  end

  private

  def x(epoch) = (LEFT + ((RIGHT - LEFT) * epoch.fdiv(@epochs))).round(1)

  def y(loss)
    share = (Math.log10([loss, FLOOR].max) - @decades.begin) / (@decades.size - 1)
    (BOTTOM - ((BOTTOM - TOP) * share)).round(1)
  end

  def grid
    @decades.map { 10.0**_1 }.flat_map do |loss|
      [%(<path d="M#{LEFT} #{y(loss)}H#{RIGHT}" stroke="#ddd"/>),
       %(<text x="#{LEFT - 6}" y="#{y(loss)}" dy="4" text-anchor="end">#{format('%g', loss)}</text>)]
    end
  end

  def ticks
    step = (0..).lazy.flat_map { |power| [1, 2, 5].map { _1 * (10**power) } }.find { _1 * 10 >= @epochs }
    0.step(@epochs, step).map { %(<text x="#{x(_1)}" y="#{BOTTOM + 20}" text-anchor="middle">#{_1}</text>) }
  end

  def curve(name, losses, number)
    points = losses.each.with_index(1).map { |loss, epoch| "#{x(epoch)},#{y(loss)}" }
    <<~SVG.chomp
      <g fill="#{COLOURS[number]}">
      <polyline points="#{points.join(' ')}" fill="none" stroke="#{COLOURS[number]}" stroke-width="2"/>
      <circle cx="#{x(@epochs)}" cy="#{y(losses.last)}" r="3"/>
      <text x="#{LEFT + (180 * number)}" y="24">#{name.encode(xml: :text)}: #{format('%.4f', losses.last)}</text>
      </g>
    SVG
  end
end
