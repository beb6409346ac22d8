# frozen_string_literal: true

# Draws the Mandelbrot set with a CUDA kernel, colours it with array code, and writes a PNG file.
#
#   bin/run examples/mandelbrot.rb [PICTURE.png [WIDTH]]

require "curium"
require "zlib"

SOURCE = <<~CUDA
  // How many steps each point takes to escape, smoothed; 0 for one that never does.
  __global__ void escape(float* steps, int width, int height, double2 centre, double pixel) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    const double2 c{centre.x + (x - (width - 1) / 2.0) * pixel, centre.y - (y - (height - 1) / 2.0) * pixel};
    double2 z = c;
    int step = 1;
    for (; step < LIMIT && z.x * z.x + z.y * z.y < 1e4; ++step) z = {z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y};
    steps[y * width + x] = step == LIMIT ? 0 : step + 2 - log2(log2(hypot(z.x, z.y)));
  }
CUDA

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
width = Integer(ARGV.fetch(1, 1600), exception: false)
abort "usage: mandelbrot.rb [PICTURE.png [WIDTH]], with a width from 4 to 32768" unless width&.between?(4, 32_768)
height = width * 3 / 4

begin
  program = Curium::Program.new(SOURCE, defines: { LIMIT: 1000 })
  steps = Curium::SFloat.new(height, width)
  pixel = 3.2 / width
  program.escape(steps, width, height, Complex(-0.7, 0), pixel, block: [16, 16]) # the grid covers the array
  File.binwrite(path, png(colour(steps)))
  puts "wrote #{path}, #{width} by #{height}; the set's area is about #{(steps.eq(0).count_true * (pixel**2)).round(2)}"
rescue Curium::DeviceError, SystemCallError => e
  abort e.message
end
