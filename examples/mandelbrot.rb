# frozen_string_literal: true

# Draws the Mandelbrot set with a kernel written in Ruby, colours it with array code, and writes a PNG file.
#
#   bin/run examples/mandelbrot.rb [PICTURE.png [WIDTH]]

require "curium"
require "zlib"

LIMIT = 1000

# How many steps a point takes to escape, smoothed; 0 for one that never does.
escape = Curium.kernel do |x, y|
  z = c = Complex(x, y)
  steps = (1...LIMIT).find { (z = (z * z) + c).abs2 > 1e4 }
  steps ? steps + 3 - Math.log2(Math.log2(z.abs)) : 0
end

# @return [Curium::UInt8] rows of pixels, each with its red, green and blue
def colour(steps)
  steps = steps[true, true, :new]
  wave = Curium::NMath.cos((Curium::NMath.sqrt(steps) * 0.9) + Curium::SFloat[2.2, 2.8, 3.4])
  Curium::UInt8.cast(Curium.where(steps > 0, (wave + 1) * 127.5, 0))
end

def png(pixels)
  height, width = pixels.shape
  rows = Curium::UInt8.zeros(height, 1).concatenate(pixels.reshape(height, 3 * width), axis: 1) # 0 is "no filter"
  chunks = ["IHDR#{[width, height, 8, 2, 0, 0, 0].pack('N2C5')}", "IDAT#{Zlib.deflate(rows.to_binary)}", "IEND"]
  "\x89PNG\r\n\x1A\n".b + chunks.map { [_1.bytesize - 4, _1, Zlib.crc32(_1)].pack("Na*N") }.join
end

path = ARGV.fetch(0, "mandelbrot.png")
width = Integer(ARGV.fetch(1, "1600"), 10, exception: false)
is_understood = width&.between?(4, 32_768) && !path.start_with?("-")
abort "usage: mandelbrot.rb [PICTURE.png [WIDTH]], with a width from 4 to 32768" unless is_understood
height = width * 3 / 4

begin
  pixel = 3.2 / width
  x = Curium::DFloat.new(width).seq(-0.7 - (pixel * (width - 1) / 2), pixel)
  y = Curium::DFloat.new(height, 1).seq(pixel * (height - 1) / 2, -pixel)
  steps = escape.call(x, y).evaluate
  File.binwrite(path, png(colour(steps)))
  puts "wrote #{path}, #{width} by #{height}; the set's area is about #{(steps.eq(0).count_true * (pixel**2)).round(2)}"
rescue Curium::DeviceError, SystemCallError => e
  abort e.message
end
