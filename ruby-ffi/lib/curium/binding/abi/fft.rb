# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_fft: %i[int32 uint64 pointer int32 pointer int32 pointer],
    curium_fftconvolve: %i[uint64 uint64 int32 pointer],
    curium_fftconvolve_along: %i[uint64 uint64 int32 pointer int32 pointer]
  )
end
