"""The contractions of sections/einsum.rb."""

import sys

import numpy


def prepare(library, name, subscripts, shapes):
    operands = [library.uniform(shape, salt, -1.0, 1.0) for salt, shape in enumerate(shapes)]
    # The peer is given its best order, with no limit on the terms' sizes, and is not timed for finding it.
    stand_ins = [numpy.broadcast_to(numpy.float32(0), shape) for shape in shapes]
    path = numpy.einsum_path(subscripts, *stand_ins, optimize=("optimal", sys.maxsize))[0]
    return lambda: library.xp.einsum(subscripts, *operands, optimize=path)
