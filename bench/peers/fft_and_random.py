"""The workloads of sections/fft_and_random.rb, in CuPy."""

import math

import cupy


def transforms(size):
    def wave(period):
        return (cupy.arange(size) % period) / period

    double = wave(1009) + wave(97) * 1j
    single = double.astype(cupy.complex64)
    real = single.real.copy()
    half = cupy.fft.rfft(real)
    square = single.reshape(math.isqrt(size), -1)
    return {
        "fft": lambda: cupy.fft.fft(single),
        "fft_double": lambda: cupy.fft.fft(double),
        "ifft": lambda: cupy.fft.ifft(single),
        "rfft": lambda: cupy.fft.rfft(real),
        "irfft": lambda: cupy.fft.irfft(half),
        "fft2": lambda: cupy.fft.fft2(square),
        "fft_columns": lambda: cupy.fft.fft(square, axis=0),
    }


def draws(points, fewer):
    random = cupy.random.RandomState(1)

    def monte_carlo_pi():
        x = random.rand(points, dtype=cupy.float32)
        y = random.rand(points, dtype=cupy.float32)
        return 4 * int((x * x + y * y < 1).sum()) / points

    return {
        "monte_carlo_pi": monte_carlo_pi,
        "uniform": lambda: random.rand(points, dtype=cupy.float32),
        "normal": lambda: random.standard_normal(points, dtype=cupy.float32),
        "integers": lambda: random.randint(1000, size=points, dtype=cupy.int32),
        "poisson": lambda: random.poisson(50, fewer),
        "permutation": lambda: random.permutation(fewer),
    }


def prepare(library, name, signal, points):
    return draws(points, signal).get(name) or transforms(signal)[name]
