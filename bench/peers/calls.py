"""Common small calls, for sections/calls.rb."""


def prepare(library, name):
    xp = library.xp
    matrix = xp.arange(64 * 32, dtype="float32").reshape(64, 32)
    square = (xp.arange(32 * 32) * 0.001).astype("float32").reshape(32, 32)
    rows = xp.asarray([5])
    return {
        "reshape": lambda: matrix.reshape(32, 64),
        "transpose": lambda: matrix.transpose(),
        "slice": lambda: matrix[2:6, :],
        "clip": lambda: matrix.clip(10, 99),
        "row_gather": lambda: matrix[rows, :],
        "dot": lambda: square.dot(square),
        "var": lambda: matrix.var(axis=0, ddof=1),
    }[name]
