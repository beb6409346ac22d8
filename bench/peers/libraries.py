"""The peers, behind the few calls in which they differ."""

import functools
import math
import os


class NumPy:
    def __init__(self):
        import numpy
        import scipy.special

        self.xp, self.erf, self.version = numpy, scipy.special.erf, f"NumPy {numpy.__version__}"

    def positions(self, count):
        return self.xp.arange(count, dtype=self.xp.int64)

    def cast(self, array, name):
        return array.astype(name)

    def sort(self, array):
        return self.xp.sort(array)

    def compile(self, function):
        return function

    def synchronize(self):
        """NumPy has finished when its call returns."""

    def uniform(self, shape, salt, low=0.0, high=1.0):
        """The same values as Workloads.uniform, in support/workloads.rb. They must not be written to."""
        return self.flat_uniform(math.prod(shape), salt, low, high).reshape(shape)

    @functools.cache
    def flat_uniform(self, count, salt, low, high):
        bits = (self.positions(count) * 2654435761 + salt * 40503) & 0xFFFFFFFF
        bits = ((bits ^ (bits >> 15)) * 1103515245) & 0xFFFFFFFF
        return self.cast(bits >> 8, "float32") * ((high - low) / 2**24) + low


class NumExpr(NumPy):
    def __init__(self):
        super().__init__()
        # As many as Curium takes: one for each processor that the process may run on.
        threads = len(os.sched_getaffinity(0))
        os.environ["NUMEXPR_MAX_THREADS"] = os.environ["NUMEXPR_NUM_THREADS"] = str(threads)
        import numexpr

        self.numexpr, self.version = numexpr, f"numexpr {numexpr.__version__}"


class CuPy(NumPy):
    def __init__(self):
        import cupy
        import cupyx.scipy.special

        self.xp, self.erf, self.version = cupy, cupyx.scipy.special.erf, f"CuPy {cupy.__version__}"

    def synchronize(self):
        self.xp.cuda.runtime.deviceSynchronize()


class Numba(CuPy):
    """Its kernels work on CuPy's arrays."""

    def __init__(self):
        super().__init__()
        import numba
        import numpy

        numpy.row_stack = numpy.vstack  # Numba's CUDA target uses this name, which NumPy 2.5 lacks
        self.version = f"Numba {numba.__version__}"


class PyTorch(NumPy):
    def __init__(self):
        import torch

        self.xp, self.erf, self.version = torch, torch.erf, f"PyTorch {torch.__version__}"

    def positions(self, count):
        return self.xp.arange(count, device="cuda")

    def cast(self, array, name):
        return array.to(getattr(self.xp, name))

    def sort(self, array):
        return array.sort().values

    def synchronize(self):
        self.xp.cuda.synchronize()


class CompiledPyTorch(PyTorch):
    def __init__(self):
        # A pool of compilers would start in the background, while others are timed.
        os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
        super().__init__()

    def compile(self, function):
        return self.xp.compile(function)


LIBRARIES = {
    "NumPy": NumPy,
    "numexpr": NumExpr,
    "CuPy": CuPy,
    "Numba": Numba,
    "PyTorch": PyTorch,
    "torch.compile": CompiledPyTorch,
}
