# frozen_string_literal: true

# Transposes a matrix in two ways, and shows what a tile of shared memory gains.
#
#   bin/run examples/tiled_transpose.rb [ROWS COLUMNS]

require "curium"

TILE = 32
ROWS_AT_ONCE = 8
RUNS = 20

SOURCE = <<~CUDA
  // A warp reads neighbours, but its writes lie a whole row apart.
  template <class T>
  __global__ void direct(const T* in, T* out, long rows, long columns) {
    const long column = blockIdx.x * TILE + threadIdx.x;
    for (int k = threadIdx.y; k < TILE; k += blockDim.y) {
      const long row = blockIdx.y * TILE + k;
      if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
    }
  }

  // The tile is turned in shared memory, so that a warp both reads and writes neighbours.
  template <class T>
  __global__ void tiled(const T* in, T* out, long rows, long columns) {
    __shared__ T tile[TILE][TILE + 1];  // the spare column spreads each column over all the banks
    const long top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    for (int k = threadIdx.y; k < TILE; k += blockDim.y) {
      if (top + k < rows && left + threadIdx.x < columns) tile[k][threadIdx.x] = in[(top + k) * columns + left + threadIdx.x];
    }
    __syncthreads();
    for (int k = threadIdx.y; k < TILE; k += blockDim.y) {
      if (left + k < columns && top + threadIdx.x < rows) out[(left + k) * rows + top + threadIdx.x] = tile[threadIdx.x][k];
    }
  }
CUDA

def seconds(&)
  yield # the first call also allocates the result
  start = Curium::Event.new.record
  RUNS.times(&)
  Curium::Event.new.record.seconds_since(start) / RUNS
end

rows, columns = shape = ARGV.empty? ? [8192, 8192] : ARGV.map { Integer(_1, 10, exception: false) }
abort "usage: tiled_transpose.rb [ROWS COLUMNS]" unless shape.size == 2 && shape.all? { _1&.positive? }

begin
  program = Curium::Program.new(SOURCE, defines: { TILE: })
  matrix = Curium::SFloat.new(rows, columns).rand
  launch = { grid: [columns.fdiv(TILE).ceil, rows.fdiv(TILE).ceil], block: [TILE, ROWS_AT_ONCE] }

  %w[direct tiled].each do |name|
    result = Curium::SFloat.new(columns, rows)
    time = seconds { program["#{name}<float>"].call(matrix, result, rows, columns, **launch) }
    puts "#{name}: #{(2 * matrix.byte_size / time / 1e9).round} GB/s, #{result.ne(matrix.transpose).count_true} wrong"
  end
rescue Curium::DeviceError => e
  abort e.message
end
