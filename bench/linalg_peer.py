"""Times the problems of linalg.rb in the peer that its argument names.

Each line of standard input is a problem in JSON, and gets a line of JSON in reply.
"""

import json
import sys
import time

from peers import PEERS, uniform


def operations(xp):
    """Each gives the result that is compared."""
    return {
        "matmul": xp.matmul,
        "solve": lambda a, b: xp.linalg.solve(a, b[0]),
        "eigh": lambda a, _: xp.linalg.eigh(a, "L")[0],
        "svd": lambda a, _: xp.linalg.svd(a)[1],
        "svd_iterated": lambda a, _: xp.linalg.svd(a)[1],
    }


def seconds(peer, call):
    peer.synchronize()
    started = time.perf_counter()
    call()
    peer.synchronize()
    return time.perf_counter() - started


def measure(peer, operation, dtype, rows, runs):
    inputs = [peer.cast(uniform(peer, [rows, rows], salt, -8.0, 8.0), dtype) for salt in (1, 2)]
    function = operations(peer.xp)[operation]
    checksum = float((peer.cast(function(*inputs), "float64") ** 2).sum())
    return {"checksum": checksum, "seconds": min(seconds(peer, lambda: function(*inputs)) for _ in range(runs))}


def main():
    peer = PEERS[sys.argv[1]]()
    for line in sys.stdin:
        print(json.dumps(measure(peer, **json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
