"""CuPy's RawKernel, for sections/launch.rb."""

import itertools

import numpy


def prepare(library, name, source, size):
    kernel = library.xp.RawKernel(source, "saxpy")
    x, y = library.xp.ones(size, numpy.float32), library.xp.zeros(size, numpy.float32)
    # CuPy needs its numbers in the kernel's types. Those that stay the same are made once.
    float32 = numpy.float32
    a, n, count = float32(2), numpy.int32(size), itertools.count(1)

    def same():
        kernel((4,), (256,), (a, x, y, n))
        return y

    def changing():
        kernel((4,), (256,), (float32(next(count) & 1), x, y, n))
        return y

    return changing if name == "changing" else same
