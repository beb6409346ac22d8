"""The problems of sections/linalg.rb."""


def prepare(library, name, operation, dtype, rows):
    xp = library.xp
    a, b = (library.cast(library.uniform([rows, rows], salt, -8.0, 8.0), dtype) for salt in (1, 2))
    return {
        "matmul": lambda: xp.matmul(a, b),
        "solve": lambda: xp.linalg.solve(a, b[0]),
        "eigh": lambda: xp.linalg.eigh(a, "L")[0],
        "svd": lambda: xp.linalg.svd(a)[1],
        "svd_iterated": lambda: xp.linalg.svd(a)[1],
    }[operation]
