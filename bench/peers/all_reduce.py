"""One rank of cluster.rb's peer. It prints the median seconds for each size.

    python3 all_reduce.py DEVICE RUNS REPEATS MEGABYTES...
"""

import statistics
import sys
import time

import torch
import torch.distributed as distributed


def seconds(array, repeats):
    if array.is_cuda:
        torch.cuda.synchronize()
    started = time.perf_counter()
    for _ in range(repeats):
        distributed.all_reduce(array)
    if array.is_cuda:
        torch.cuda.synchronize()
    return (time.perf_counter() - started) / repeats


def main(device, runs, repeats, *sizes):
    if device != "cpu":
        torch.cuda.set_device(device)
    distributed.init_process_group("gloo" if device == "cpu" else "nccl")
    arrays = [torch.zeros(int(float(megabytes) * 2**18), device=device) for megabytes in sizes]
    times = [[seconds(array, int(repeats)) for _ in range(int(runs) + 2)][2:] for array in arrays]
    distributed.destroy_process_group()
    print(*map(statistics.median, times))


if __name__ == "__main__":
    main(*sys.argv[1:])
