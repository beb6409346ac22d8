"""Times the workloads of fft_and_random.rb in CuPy.

The arguments are the two sizes. Each line of input names a workload and a number of runs, and is answered in JSON.
"""

import json
import sys
import time

import cupy


def transforms(size):
    def wave(period):
        return (cupy.arange(size) % period) / period

    double = wave(1009) + wave(97) * 1j
    single = double.astype(cupy.complex64)
    real = single.real.copy()
    half = cupy.fft.rfft(real)
    square = single.reshape(4096, 4096)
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


def seconds(workload):
    cupy.cuda.Device().synchronize()
    started = time.perf_counter()
    workload()
    cupy.cuda.Device().synchronize()
    return time.perf_counter() - started


def checksum(result):
    if not isinstance(result, cupy.ndarray):
        return result**2
    weights = cupy.arange(1, result.size + 1) / result.size
    return float((abs(result).astype(cupy.float64).ravel() ** 2 * weights).mean())


def main():
    signal, points = map(int, sys.argv[1:])
    workloads = transforms(signal) | draws(points, signal)
    for line in sys.stdin:
        name, runs = line.split()
        found = checksum(workloads[name]())
        times = [seconds(workloads[name]) for _ in range(int(runs))]
        print(json.dumps({"checksum": found, "times": times}), flush=True)


if __name__ == "__main__":
    main()
