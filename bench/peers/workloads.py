"""The workloads of support/workloads.rb."""

import math

from libraries import NumExpr


def stencil(u):
    return (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) * 0.25


def array_code(xp, erf, sort):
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
        "stencil": stencil,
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


def numexpr_code(numexpr, numpy):
    """numexpr at its best. It has no erf, and leaves reductions to NumPy, since its own are slower."""

    def evaluate(text, **operands):
        # A literal or a Python float would make the whole expression double.
        return numexpr.evaluate(text, {name: numpy.asarray(value, numpy.float32) for name, value in operands.items()})

    def haversine(latitude, longitude, to_latitude=0.7, to_longitude=-1.3):
        text = "arcsin(sqrt(sin((y - y0) * half)**2 + cos(y) * cos_y0 * sin((x - x0) * half)**2)) * diameter"
        constants = {"cos_y0": math.cos(to_latitude), "half": 0.5, "diameter": 2 * 6371.0}
        return evaluate(text, y=latitude, x=longitude, y0=to_latitude, x0=to_longitude, **constants)

    def softmax(matrix):
        weights = evaluate("exp(x - top)", x=matrix, top=matrix.max(1, keepdims=True))
        return evaluate("weights / total", weights=weights, total=weights.sum(1, keepdims=True))

    def standardize(matrix):
        mean = matrix.mean(0)
        deviation = numpy.sqrt(evaluate("(x - mean)**2", x=matrix, mean=mean).mean(0))
        return evaluate("(x - mean) / deviation", x=matrix, mean=mean, deviation=deviation)

    def neighbours(u):
        return {"n": u[:-2, 1:-1], "s": u[2:, 1:-1], "w": u[1:-1, :-2], "e": u[1:-1, 2:]}

    return {
        "affine": lambda x: evaluate("(x + a) / b + c", x=x, a=0.5, b=3.8, c=2.0),
        "haversine": haversine,
        "squared_error": lambda a, b: evaluate("(a - b)**2", a=a, b=b).sum(),
        "softmax": softmax,
        "standardize": standardize,
        "stencil": lambda u: evaluate("(n + s + w + e) * quarter", quarter=0.25, **neighbours(u)),
        "nearest": lambda x, c: evaluate("(x - c)**2", x=x[:, None, :], c=c[None, :, :]).sum(2).argmin(1),
        "add": lambda a, b: evaluate("a + b", a=a, b=b),
        "add_transposed": lambda a, b: evaluate("a + b", a=a, b=b.T),
    }


def prepare(library, name, inputs):
    if isinstance(library, NumExpr):
        functions = numexpr_code(library.numexpr, library.xp)
    else:
        functions = array_code(library.xp, library.erf, library.sort)
    if name not in functions:
        return None
    function, arrays = library.compile(functions[name]), [library.uniform(*arguments) for arguments in inputs]
    return lambda: function(*arrays)
