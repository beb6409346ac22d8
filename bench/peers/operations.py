"""The cases of sections/operations.rb."""


def prepare(library, name, size):
    a, b = library.uniform([size], 1), library.uniform([size], 2)
    return {
        "add": lambda: a + b,
        "scale": lambda: a * 1.5,
        "chain": lambda: ((((a + b) * 0.5 - a) * b + 1.5) / 3.0 + a) * b - 0.25 + b,
    }[name]
