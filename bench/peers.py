"""Times the workloads of workloads.rb in other libraries, for yardstick.rb.

Standard input is JSON: the peer to run, the size, and each workload's inputs. Standard output is JSON too.
"""

import json
import math
import statistics
import sys
import time

WARM_UPS = 2
RUNS = 15


class NumPy:
    def __init__(self):
        import numpy
        import scipy.special

        self.xp, self.erf = numpy, scipy.special.erf

    def positions(self, count):
        return self.xp.arange(count, dtype=self.xp.int64)

    def cast(self, array, name):
        return array.astype(name)

    def copy(self, destination, source):
        self.xp.copyto(destination, source)

    def sort(self, array):
        return self.xp.sort(array)

    def prepare(self, function):
        return function

    def synchronize(self):
        """NumPy has finished when its call returns."""


class CuPy(NumPy):
    def __init__(self):
        import cupy
        import cupyx.scipy.special

        self.xp, self.erf = cupy, cupyx.scipy.special.erf

    def synchronize(self):
        self.xp.cuda.Device().synchronize()


class PyTorch(NumPy):
    def __init__(self):
        import torch

        self.xp, self.erf = torch, torch.erf

    def positions(self, count):
        return self.xp.arange(count, device="cuda")

    def cast(self, array, name):
        return array.to(getattr(self.xp, name))

    def copy(self, destination, source):
        destination.copy_(source)

    def sort(self, array):
        return array.sort().values

    def synchronize(self):
        self.xp.cuda.synchronize()


class CompiledPyTorch(PyTorch):
    def prepare(self, function):
        return self.xp.compile(function)


PEERS = {"NumPy": NumPy, "CuPy": CuPy, "PyTorch": PyTorch, "torch.compile": CompiledPyTorch}


def uniform(peer, shape, salt, low=0.0, high=1.0):
    bits = (peer.positions(math.prod(shape)) * 2654435761 + salt * 40503) & 0xFFFFFFFF
    bits = ((bits ^ (bits >> 15)) * 1103515245) & 0xFFFFFFFF
    return (peer.cast(bits >> 8, "float32") * ((high - low) / 2**24) + low).reshape(shape)


def workloads(xp, erf, sort):
    def normal_cdf(value):
        return (erf(value * math.sqrt(0.5)) + 1) * 0.5

    def black_scholes(spot, strike, years, rate=0.02, volatility=0.3):
        spread = xp.sqrt(years) * volatility
        d1 = (xp.log(spot / strike) + years * (rate + volatility * volatility / 2)) / spread
        return spot * normal_cdf(d1) - strike * xp.exp(years * -rate) * normal_cdf(d1 - spread)

    def haversine(latitude, longitude, to_latitude=0.7, to_longitude=-1.3):
        across = xp.cos(latitude) * math.cos(to_latitude) * xp.sin((longitude - to_longitude) * 0.5) ** 2
        return xp.arcsin(xp.sqrt(xp.sin((latitude - to_latitude) * 0.5) ** 2 + across)) * (2 * 6371.0)

    def softmax(matrix):
        weights = xp.exp(matrix - xp.amax(matrix, 1)[:, None])
        return weights / weights.sum(1)[:, None]

    def standardize(matrix):
        centred = matrix - matrix.mean(0)
        return centred / xp.sqrt((centred**2).mean(0))

    return {
        "affine": lambda x: (x + 0.5) / 3.8 + 2.0,
        "black_scholes": black_scholes,
        "haversine": haversine,
        "squared_error": lambda a, b: ((a - b) ** 2).sum(),
        "softmax": softmax,
        "standardize": standardize,
        "stencil": lambda u: (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) * 0.25,
        "nearest": lambda x, c: ((x[:, None, :] - c[None, :, :]) ** 2).sum(2).argmin(1),
        "add": lambda a, b: a + b,
        "add_transposed": lambda a, b: a + b.T,
        "sum": lambda x: x.sum(),
        "sum_axis0": lambda x: x.sum(0),
        "sum_axis1": lambda x: x.sum(1),
        "sum_narrow": lambda x: x.sum(0),
        "cumsum": lambda x: x.cumsum(0),
        "sort": sort,
    }


def median_seconds(peer, call):
    times = []
    for _ in range(WARM_UPS + RUNS):
        peer.synchronize()
        started = time.perf_counter()
        call()
        peer.synchronize()
        times.append(time.perf_counter() - started)
    return statistics.median(times[WARM_UPS:])


def measure(peer, function, inputs):
    arrays = [uniform(peer, *arguments) for arguments in inputs]
    function = peer.prepare(function)
    checksum = float((peer.cast(function(*arrays), "float64") ** 2).sum())
    return {"median": median_seconds(peer, lambda: function(*arrays)), "checksum": checksum}


def copy_bandwidth(peer, size):
    """Bytes read and written per second, over copies that run back to back."""
    source, destination, repeats = uniform(peer, [size], 1), uniform(peer, [size], 2), 10
    seconds = median_seconds(peer, lambda: [peer.copy(destination, source) for _ in range(repeats)])
    return 8 * size * repeats / seconds


def main():
    request = json.load(sys.stdin)
    peer = PEERS[request["peer"]]()
    functions = workloads(peer.xp, peer.erf, peer.sort)
    results = {name: measure(peer, functions[name], inputs) for name, inputs in request["workloads"].items()}
    json.dump({"bandwidth": copy_bandwidth(peer, request["size"]), "workloads": results}, sys.stdout)


if __name__ == "__main__":
    main()
