"""The steps of support/steps.rb, line for line, in a CUDA graph of PyTorch's; and two programs for CuPy."""

import itertools

import programs


class Network:
    def __init__(self, library):
        self.torch = torch = library.xp
        shapes = [(64, 128), (128,), (128, 10), (10,)]
        self.weights = [library.uniform(shape, salt, -0.1, 0.1).clone() for salt, shape in enumerate(shapes)]
        self.moments = [[torch.zeros_like(weight) for _ in range(2)] for weight in self.weights]
        self.count = torch.zeros(1, device="cuda")
        self.state = [*self.weights, *itertools.chain(*self.moments), self.count]
        self.arguments = [library.uniform((64, 64), 5), (library.positions(64)[:, None] % 10 == library.positions(10)).float()]

    def step(self, inputs, targets):
        first, first_bias, second, second_bias = self.weights
        hidden = (inputs @ first + first_bias).clamp(min=0)
        scores = hidden @ second + second_bias
        shares = (scores - scores.amax(1, keepdim=True)).exp()
        shares = shares / shares.sum(1, keepdim=True)
        errors = (shares - targets) / 64
        inner = errors @ second.T * (hidden > 0)
        self.update(inputs.T @ inner, inner.sum(0), hidden.T @ errors, errors.sum(0))
        return -(shares.log() * targets).sum() / 64

    def update(self, *gradients):
        self.count += 1
        early, late = 1 - 0.9**self.count, 1 - 0.999**self.count
        for weight, (mean, square), gradient in zip(self.weights, self.moments, gradients):
            mean.mul_(0.9).add_(gradient, alpha=0.1)
            square.mul_(0.999).addcmul_(gradient, gradient, value=0.001)
            weight.addcdiv_(mean / early, (square / late).sqrt() + 1e-8, value=-0.001)


class Decoder:
    HEAD, PLACES = 64, 256

    def __init__(self, library, layers, width, words):
        self.torch, self.width, self.positions, salts = library.xp, width, library.positions, itertools.count(1)

        def weights(*shape):
            return library.uniform(shape, next(salts), -0.04, 0.04).half()

        def linear(inputs, outputs):
            return weights(inputs, outputs), weights(outputs)

        self.words, self.places = weights(words, width), weights(self.PLACES, width)
        self.layers = [
            {
                "norms": [(weights(width) + 1, weights(width)) for _ in range(2)],
                "into": linear(width, 3 * width),
                "out": linear(width, width),
                "up": linear(width, 4 * width),
                "down": linear(4 * width, width),
                "caches": [weights(width // self.HEAD, self.PLACES, self.HEAD) for _ in range(2)],
            }
            for _ in range(layers)
        ]
        self.norm = weights(width) + 1, weights(width)
        self.state = []
        self.arguments = [library.positions(1) + 17, library.positions(1) + 100]

    def step(self, word, place):
        is_later = self.positions(self.PLACES) > place
        x = self.words[word] + self.places[place]
        for layer in self.layers:
            projected = affine(normalized(x, *layer["norms"][0]), *layer["into"])
            x = x + affine(self.attention(projected, layer["caches"], place, is_later), *layer["out"])
            x = x + affine(gelu(affine(normalized(x, *layer["norms"][1]), *layer["up"])), *layer["down"])
        return normalized(x, *self.norm) @ self.words.T

    def attention(self, projected, caches, place, is_later):
        query, *news = [part.reshape(-1, 1, self.HEAD) for part in projected.split(self.width, 1)]
        for cache, new in zip(caches, news):
            cache.index_copy_(1, place, new)
        scores = ((query @ caches[0].transpose(1, 2)).float() * 0.125).masked_fill(is_later, -1e4)
        shares = (scores - scores.amax(2, keepdim=True)).exp()
        return ((shares / shares.sum(2, keepdim=True)).half() @ caches[1]).reshape(1, self.width)


def affine(rows, matrix, bias):
    return rows @ matrix + bias


def normalized(rows, gain, bias):
    rows = rows.float()
    centred = rows - rows.mean(1, keepdim=True)
    return (centred / ((centred * centred).mean(1, keepdim=True) + 1e-5).sqrt()).half() * gain + bias


def gelu(values):
    return values * 0.5 * (((values + values * values * values * 0.044715) * 0.7978846).tanh() + 1)


def in_graph(torch, model):
    """Each call copies its arguments in, as a caller with new data must, and leaves the result to be overwritten."""
    initial, held = [array.clone() for array in model.state], [array.clone() for array in model.arguments]
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        model.step(*held)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = model.step(*held)
    for array, values in zip(model.state, initial):
        array.copy_(values)

    def replay():
        for array, values in zip(held, model.arguments):
            array.copy_(values)
        graph.replay()
        return result

    return replay


def prepare(library, name, **arguments):
    model = {"network": Network, "token": Decoder}.get(name)
    if library.version.startswith("CuPy"):
        return None if model else programs.prepare(library, name, **arguments)
    return model and in_graph(library.xp, model(library, **arguments))
