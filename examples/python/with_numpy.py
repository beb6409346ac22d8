"""Shares arrays between NumPy and Curium, in both directions and without a copy.

    CURIUM_LIBRARY=build/release/libcurium.so python3 examples/python/with_numpy.py
"""

import numpy

import curium

table = numpy.arange(6.0).reshape(2, 3)
column = curium.from_dlpack(table[:, 1])
print("Curium sums NumPy's column:", column.sum())

column.store(column * 10)
print("NumPy sees Curium's write:", table.tolist())

result = numpy.from_dlpack(column * column + 1)  # it outlives Curium's array
print("NumPy holds Curium's result:", result.tolist())
