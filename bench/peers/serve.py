"""Times the cases of one file in this folder, in one library, for support/peer.rb.

    python3 serve.py LIBRARY FILE

Each line of standard input is a request in JSON, and gets a line of JSON in reply. The file has a function
`prepare(library, name, **arguments)`, which returns the work to time, or None if the library cannot express it.
"""

import importlib
import json
import math
import os
import sys
import time

from libraries import LIBRARIES

# As in support/fingerprint.rb.
SAMPLES = 1000
STRIDE = 2654435761


class Server:
    def __init__(self, library, cases):
        self.library, self.cases, self.work = library, cases, None

    def version(self):
        return self.library.version

    def peak_bytes(self):
        return self.library.xp.cuda.max_memory_allocated()

    def prepare(self, name, arguments):
        self.work = self.cases.prepare(self.library, name, **arguments)
        return self.work and self.fingerprint(self.work())

    def times(self, runs, warm_ups=2, repeats=1, patience=3600):
        """As Clock.times, in support/clock.rb."""
        deadline = time.perf_counter() + patience

        def series(least, most):
            return [self.seconds(repeats) for run in range(most) if run < least or time.perf_counter() < deadline]

        series(1, warm_ups)
        return series(3, runs)

    def seconds(self, repeats):
        work = self.work
        self.library.synchronize()
        started = time.perf_counter()
        for _ in range(repeats):
            work()
        self.library.synchronize()
        return (time.perf_counter() - started) / repeats

    def fingerprint(self, result):
        array = self.library.xp.asarray(result[0] if isinstance(result, tuple) else result).reshape(-1)
        values = self.library.cast(array.real + array.imag if "complex" in str(array.dtype) else array, "float64")
        samples = values[self.library.positions(SAMPLES) * STRIDE % len(values)]
        return {"size": len(values), "rms": math.sqrt((values**2).mean()), "samples": samples.tolist()}


def main(library, file):
    # Whatever a library prints must not be taken for a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        server = Server(LIBRARIES[library](), importlib.import_module(file))
    except ImportError as error:
        sys.exit(str(error))
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(getattr(server, request.pop("action"))(**request)), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
