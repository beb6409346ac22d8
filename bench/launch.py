"""Times CuPy's RawKernel for launch.rb.

The first line of standard input is the request, as JSON. Each further line asks for a round, whose times are a line of JSON.
"""

import json
import sys
import time

import cupy
import numpy


def main(source, size, launches, batches):
    kernel = cupy.RawKernel(source, "saxpy")
    x = cupy.asarray(numpy.ones(size, numpy.float32))
    y = cupy.asarray(numpy.zeros(size, numpy.float32))
    # CuPy needs its numbers in the kernel's types. Those that stay the same are made once.
    float32 = numpy.float32
    a, n = float32(2), numpy.int32(size)

    def same():
        for _ in range(launches):
            kernel((4,), (256,), (a, x, y, n))

    def changing():
        for i in range(launches):
            kernel((4,), (256,), (float32(i & 1), x, y, n))

    def microseconds(batch):
        started = time.perf_counter()
        batch()
        elapsed = time.perf_counter() - started
        cupy.cuda.runtime.deviceSynchronize()
        return elapsed * 1e6 / launches

    same()
    changing()
    if not (y.get() == 2.5 * launches).all():
        sys.exit("some launches did not run")
    print("ready", flush=True)
    for _ in sys.stdin:
        times = {batch.__name__: [microseconds(batch) for _ in range(batches)] for batch in (same, changing)}
        print(json.dumps(times), flush=True)


main(**json.loads(sys.stdin.readline()))
