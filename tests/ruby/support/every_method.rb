# frozen_string_literal: true

require "curium"

# One call of each array method, and of each function of Linalg and FFT, for tests that must hold of them all.
module EveryMethod
  include Curium

  # Their results say how an array is stored, or they have no use but with a file or another library. A call of
  # `cross` needs other shapes, and is in FUNCTIONS.
  LEFT_OUT = %i[contiguous? fortran_contiguous? data_pointer to_dlpack dlpack_device free save to_numo marshal_load
                mark_swapped new_narray reshape! cross].freeze

  WRITERS = %i[[]= copy_from eye fill imag= indgen logseq rand rand_norm real= scatter_add scatter_max scatter_min
               seq set_imag set_real store store_binary tril! triu! put_along_axis].freeze

  WITH_ARRAY = %i[% & * ** + - / < << <= == > >= >> ^ | append close_to concatenate copy_from copysign cov divmod dot eq
                  ge gt inner kron le lt mask mulsum ne nearly_eq outer pow scatter_add scatter_max scatter_min
                  store allclose floor_div floor_mod isclose isin].freeze

  # The arguments of the rest that need some.
  ARGUMENTS = {
    :[] => [true, 0..0], :[]= => [0, true, 1], at: [[0], [0]], broadcast_to: [2, 4, 4], cast_to: [SComplex],
    clip: [2, 9], coerce: [1], delete: [0, 0], dsplit: [1], expand_dims: [0], fill: [1], hsplit: [2], :imag= => [1],
    insert: [0, 1], logseq: [0, 0], new_fill: [1], pad: [1], percentile: [30], poly: [1, 2], rand: [1, 9],
    :real= => [1], repeat: [2], reshape: [nil], roll: [1], searchsorted: [5], set_imag: [1], set_real: [1],
    slice: [0, true], split: [2], store_binary: ["\1" * 256], swapaxes: [0, -1], tile: [2], to: ["cpu"], topk: [1],
    vsplit: [2], argpartition: [1], partition: [1], put_along_axis: [[[0]], 1], sliding_window: [2], take: [[0, 0]],
    take_along_axis: [[[0]]], to_json: [{ allow_nan: true }]
  }.freeze

  # Each takes two arrays of one shape.
  FUNCTIONS = {
    **(Linalg.singleton_methods - [:with_tf32]).to_h do |name|
      needed = Linalg.method(name).parameters.count { _1[0] == :req }
      [:"Linalg.#{name}", ->(*pair) { Linalg.send(name, *pair.first(needed)) }]
    end,
    **FFT.singleton_methods.select { FFT.method(_1).parameters.first.last == :array }
         .to_h { |name| [:"FFT.#{name}", ->(a, _) { FFT.send(name, a) }] },
    "Curium.einsum": ->(a, b) { Curium.einsum("ij,kj,jj->ki", a, b, a) },
    "Curium.interp": ->(a, b) { Curium.interp(a, b.flatten.sort, a.flatten) },
    "Curium.lexsort": ->(a, b) { Curium.lexsort([a, b]) },
    "Curium.meshgrid": ->(a, b) { Curium.meshgrid(a[0, true], b[true, 0]) },
    "NArray.stack": ->(a, b) { NArray.stack([a, b]) },
    cross: ->(a, b) { a[true, 1..3].cross(b[true, 0..2]) },
    "FFT.fftconvolve": ->(a, b) { FFT.fftconvolve(a, b) },
    "Linalg.lu_inv": ->(a, _) { Linalg.lu_inv(a, Array(1..a.shape.fetch(0, 0))) },
    "Linalg.lu_solve": ->(a, b) { Linalg.lu_solve(a, Array(1..a.shape.fetch(0, 0)), b) },
    "Linalg.matrix_power": ->(a, _) { Linalg.matrix_power(a, 3) }
  }.freeze

  # Each method is tried on the first of these types that has it.
  TYPES = [DFloat, Int32, Bit, DComplex].freeze

  METHODS = TYPES.reverse.flat_map { |type| (type.instance_methods - Object.instance_methods).product([type]) }
                 .to_h.merge("==": DFloat, dup: DFloat).except(*LEFT_OUT).freeze

  # Positive definite, with ties.
  FIRST = [[19, 1, 2, 3], [2, 17, 1, 1], [1, 3, 19, 2], [3, 1, 1, 16]].freeze
  SECOND = [[2, 1, 3, 1], [1, 3, 2, 1], [2, 2, 1, 3], [3, 1, 1, 2]].freeze

  REFUSALS = [NArray::ShapeError, NArray::DimensionError, LinalgError, ArgumentError, IndexError, RangeError,
              TypeError].freeze

  def self.pair(type)
    [FIRST, SECOND].map { (type == Bit ? Int32.cast(_1) % 2 : Int32.cast(_1)).cast_to(type).evaluate }
  end

  # Yields each call's name, its type, and a lambda that makes it on two arrays.
  def self.each
    METHODS.each do |name, type|
      yield name, type, ->(a, b) { a.public_send(name, *(WITH_ARRAY.include?(name) ? [b] : ARGUMENTS[name])) }
    end
    FUNCTIONS.each { |name, function| yield name, DFloat, function }
  end

  # A result as plain data, in which NaN equals itself.
  def self.plain(result)
    case result
    when NArray then [result.class, result.shape, plain(result.to_a)]
    when Array, Enumerator then result.map { plain(_1) }
    when Complex then plain(result.rect)
    when Float then result.finite? ? Float(format("%.9g", result.round(9))) + 0.0 : result.to_s
    else result
    end
  end
end
