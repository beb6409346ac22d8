"""The cases of sections/sparse.rb, in CuPy's or SciPy's sparse matrices."""

import functools
import importlib
import inspect


def modules(library):
    name = "cupyx.scipy.sparse" if library.xp.__name__ == "cupy" else "scipy.sparse"
    return importlib.import_module(name), importlib.import_module(f"{name}.linalg")


@functools.cache
def grid(library, side):
    sparse = modules(library)[0]
    line, eye = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side)), sparse.identity(side)
    return (sparse.kron(line, eye, "csr") + sparse.kron(eye, line, "csr")).tocsr()


@functools.cache
def graph(library, edges):
    nodes = edges // 16
    first, second = [library.uniform([edges], salt).astype("float64") for salt in (1, 2)]
    rows = ((first * first) * (first * first) * nodes).astype("int32")
    columns = (((second * second * nodes).astype("int64") + library.positions(edges) % 61) % nodes).astype("int32")
    return modules(library)[0].coo_matrix((library.xp.ones(edges), (rows, columns)), shape=(nodes, nodes)).tocsr()


def page_rank(xp, links, damping=0.85, tolerance=1e-10):
    count = links.shape[0]
    outgoing = links.T @ xp.ones(count)
    dead_ends = outgoing == 0
    scale = xp.where(dead_ends, 0, damping / xp.where(dead_ends, 1, outgoing))
    moves = type(links)((links.data * scale[links.indices], links.indices, links.indptr), shape=links.shape)
    ranks = xp.full(count, 1 / count)
    while True:
        previous, ranks = ranks, moves @ ranks + ((ranks * dead_ends).sum() * damping + 1 - damping) / count
        if abs(ranks - previous).sum() <= tolerance:
            return ranks


def prepare(library, _name, kind, matrix, side, edges, width=None, type=None):
    xp, a = library.xp, grid(library, side) if matrix == "grid" else graph(library, edges)
    if kind == "pagerank":
        return lambda: page_rank(xp, a)
    if kind == "cg":
        cg = modules(library)[1].cg
        tolerance = {"rtol" if "rtol" in inspect.signature(cg).parameters else "tol": 1e-6}
        return lambda: cg(a, xp.ones(side * side), atol=0, **tolerance)[0]
    a = a.astype("float32" if type == "SFloat" else "float64")
    factor = library.uniform([a.shape[1]] + [width] * (width > 1), 3).astype(a.dtype)
    if xp.__name__ == "cupy":
        factor = xp.asfortranarray(factor)  # the order in which it is fastest
    return lambda: a @ factor
