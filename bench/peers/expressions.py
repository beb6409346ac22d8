"""The expressions of support/expressions.rb, in PyTorch."""

import torch


def layer_norm(x, gain, bias):
    centred = x - x.mean(1, keepdim=True)
    return centred / torch.sqrt((centred**2).mean(1, keepdim=True) + 1e-5) * gain + bias


def gelu(x, bias):
    y = x + bias
    return y * 0.5 * (torch.tanh((y + y * y * y * 0.044715) * 0.7978845608) + 1)


def cross_entropy(x, labels):
    return torch.logsumexp(x, 1) - x[torch.arange(len(labels), device=x.device), labels]


def adam(weights, mean, square, gradient):
    mean = mean * 0.9 + gradient * 0.1
    square = square * 0.999 + gradient * gradient * 0.001
    return weights - mean * 0.01 / (torch.sqrt(square) + 1e-8), mean, square


def rope(x, angles):
    a, b = x.chunk(2, 2)
    cosine, sine = torch.cos(angles), torch.sin(angles)
    return torch.cat([a * cosine - b * sine, a * sine + b * cosine], 2)


def n_body(points):
    apart = points[None] - points[:, None]
    return (apart / torch.sqrt((apart**2).sum(2, keepdim=True) + 1e-3) ** 3).sum(1)


def life(grid):
    def with_neighbours(cells, axis):
        return cells + cells.roll(1, axis) + cells.roll(-1, axis)

    neighbours = with_neighbours(with_neighbours(grid, 0), 1) - grid
    return ((neighbours == 3) | ((grid == 1) & (neighbours == 2))).to(torch.uint8)


def stencil_3d(u):
    i = slice(1, -1)
    return u[:-2, i, i] + u[2:, i, i] + u[i, :-2, i] + u[i, 2:, i] + u[i, i, :-2] + u[i, i, 2:] - u[i, i, i] * 6


def wave(u, v):
    v = v + (u.roll(1, 0) + u.roll(-1, 0) + u.roll(1, 1) + u.roll(-1, 1) - u * 4) * 0.1
    return u + v * 0.1, v


def sobel(image):
    u = torch.nn.functional.pad(image, (1, 1, 1, 1))
    return torch.hypot(u[1:-1, 2:] - u[1:-1, :-2], u[2:, 1:-1] - u[:-2, 1:-1])


def channels_first(batch, mean, spread):
    return ((batch.float() / 255 - mean) / spread).half().permute(0, 3, 1, 2).contiguous()


def group_sum(groups):
    return lambda keys, weights: torch.zeros(groups, device=keys.device).index_add_(0, keys, weights)


NAMED = [layer_norm, gelu, cross_entropy, adam, rope, n_body, life, stencil_3d, wave, sobel, channels_first]
FUNCTIONS = {
    **{function.__name__: function for function in NAMED},
    **{f"group_sum_{groups}": group_sum(groups) for groups in (10, 10**5, 10**7)},
    "linear_relu": lambda x, weights, bias: torch.relu(x @ weights + bias),
    "attention": lambda queries, keys, values: torch.softmax(queries @ keys.mT * 0.125, -1) @ values,
    "embedding": lambda table, tokens: table[tokens] * 8,
    "heads": lambda a, b: a.permute(0, 2, 1, 3) @ b.permute(0, 2, 3, 1),
    "lorenz": lambda x, y, z: (x + (y - x) * 0.1, y + (x * (28 - z) - y) * 0.01, z + (x * y - z * 2.5) * 0.01),
    "moments": lambda x: (x.mean(), x.var(), x.min(), x.max()),
    "kernel_density": lambda at, samples: torch.exp((at[:, None] - samples) ** 2 * -50).mean(1),
    "skewness": lambda x: (((x - x.mean(0)) / x.std(0)) ** 3).mean(0) + 1,
    "masked_mean": lambda x, flags: torch.where(flags > 0, x, 0).sum(1) / flags.float().sum(1),
    "weighted_rows": lambda a, b: (a[:, :, None] * b).sum(1),
    "log_returns": lambda prices: torch.log(prices[1:] / prices[:-1]).std(0),
    "bond_values": lambda rates, years, payments: (torch.exp(-rates[:, None] * years) * payments).sum(1),
    "basket": lambda prices, weights: ((prices * weights).sum(1) - 500).clamp(min=0),
    "grey": lambda image, weights: (image.float() * weights).sum(2),
    "blend": lambda front, back: (front.float() * 0.25 + back.float() * 0.75).to(torch.uint8),
    "top_10": lambda x: x.topk(10).values,
    "top_1000": lambda x: x.topk(1000).values,
}


def prepare(library, name, inputs):
    arrays = [library.cast(library.uniform(*arguments), dtype) for *arguments, dtype in inputs]
    library.flat_uniform.cache_clear()
    function = library.compile(FUNCTIONS[name])
    return lambda: function(*arrays)
