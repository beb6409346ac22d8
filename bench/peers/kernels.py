"""The algorithms of support/blocks.rb in Numba's CUDA. Single precision has to be asked for at each constant."""

import math

from numba import cuda, float32, uint64

BLOCK = 256
DRIFT, SPREAD = 0.03 / 252, 0.2 * math.sqrt(1 / 252)


@cuda.jit
def mandelbrot(counts, res, ims, side):
    point = cuda.grid(1)
    if point >= side * side:
        return
    re, im = res[point % side], ims[point // side]
    x, y, count = 0.0, 0.0, 0
    while count < 500 and x * x + y * y <= 4:
        x, y = x * x - y * y + re, 2 * x * y + im
        count += 1
    counts[point] = count


@cuda.jit(device=True)
def distance(x, y, z):
    ring = math.sqrt(x * x + z * z) - float32(2)
    sphere = math.sqrt(x * x + y * y + z * z) - float32(1)
    return min(sphere, math.sqrt(ring * ring + y * y) - float32(0.25), y + float32(1.5))


@cuda.jit
def ray_marcher(depths, us, vs, side):
    point = cuda.grid(1)
    if point >= side * side:
        return
    u, v = us[point % side], vs[point // side]
    scale = float32(1) / math.sqrt(u * u + v * v + float32(1))
    depth = float32(0)
    for _ in range(128):
        step = distance(u * scale * depth, v * scale * depth, scale * depth - float32(4))
        if step < float32(1e-3) or depth > float32(50):
            break
        depth += step
    depths[point] = depth


@cuda.jit(device=True)
def next_bits(state):
    """SplitMix64: the new state, and its bits."""
    state += uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> uint64(31))


@cuda.jit(device=True)
def uniform(state):
    state, bits = next_bits(state)
    return state, (bits >> uint64(11)) * 2.0**-53


@cuda.jit
def pricer(payoffs, spots):
    path = cuda.grid(1)
    if path >= spots.size:
        return
    state = next_bits(uint64(path))[1]
    price, total = spots[path], 0.0
    for _ in range(252):
        state, first = uniform(state)
        state, second = uniform(state)
        price *= math.exp(DRIFT + SPREAD * math.sqrt(-2 * math.log(1 - first)) * math.cos(2 * math.pi * second))
        total += price
    payoffs[path] = max(total / 252 - 100, 0.0)


@cuda.jit
def median(filtered, image, side):
    point = cuda.grid(1)
    if point >= side * side:
        return
    i, j = point // side, point % side
    window = cuda.local.array(25, float32)
    for k in range(25):
        window[k] = image[min(max(i + k // 5 - 2, 0), side - 1) * side + min(max(j + k % 5 - 2, 0), side - 1)]
    for a in range(13):
        for b in range(a + 1, 25):
            if window[b] < window[a]:
                window[a], window[b] = window[b], window[a]
    filtered[point] = window[12]


def arguments_of(library, name, side):
    """The result comes first."""
    xp, size = library.xp, side * side
    steps = xp.arange(side)
    if name == "mandelbrot":
        return xp.empty(size, xp.int64), steps * (2.6 / side) - 2, steps * (2.6 / side) - 1.3, side
    if name == "ray_marcher":
        across = (steps * (2 / side) - 1).astype(xp.float32)
        return xp.empty(size, xp.float32), across, across, side
    if name == "pricer":
        return xp.empty(size // 16), xp.full(size // 16, 100.0)
    return xp.empty(size, xp.float32), library.uniform([size], 1), side


def prepare(library, name, side):
    result, *others = arguments_of(library, name, side)
    kernel = next(each for each in (mandelbrot, ray_marcher, pricer, median) if each.__name__ == name)
    launch = kernel[math.ceil(result.size / BLOCK), BLOCK]
    # Numba's own views, which it need not wait for at each launch.
    arguments = [each if isinstance(each, int) else cuda.as_cuda_array(each, sync=False) for each in (result, *others)]
    library.synchronize()

    def work():
        launch(*arguments)
        return result

    return work
