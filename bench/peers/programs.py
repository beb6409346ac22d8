"""The programs of support/programs.rb, line for line. A sum stays on the device here, as CuPy's users leave it."""

from workloads import stencil


def k_means(xp, points, iterations, clusters=64):
    def distances():
        return ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2)

    centres = points[:clusters].copy()
    numbers = xp.arange(clusters)
    labels = xp.full(len(points), -1)
    for _ in range(iterations):
        previous, labels = labels, distances().argmin(axis=1)
        members = labels[:, None] == numbers
        counts = members.sum(axis=0, dtype=xp.float32)[:, None]
        sums = (points[:, None, :] * members[:, :, None]).sum(axis=0)
        centres = xp.where(counts == 0, centres, sums / counts)
        bool((labels != previous).any())
    return distances().min(axis=1).sum()


def k_means_by_products(xp, points, iterations, clusters=64):
    def distances():
        return (centres**2).sum(axis=1) - points.dot(centres.T) * 2

    centres = points[:clusters].copy()
    numbers = xp.arange(clusters)
    for _ in range(iterations):
        members = (distances().argmin(axis=1)[:, None] == numbers).astype(xp.float32)
        centres = members.T.dot(points) / members.sum(axis=0)[:, None]
    return distances().min(axis=1).sum() + (points**2).sum()


def heat_equation(xp, start, iterations):
    grid = start.copy()
    for _ in range(iterations):
        inner = grid[1:-1, 1:-1]
        grid[1:-1, 1:-1] = inner + (stencil(grid) - inner) * 0.8
    return grid


def logistic_regression(xp, features, iterations, rate=0.5):
    labels = (features[:, 0] + features[:, 1] > 0.2).astype(xp.float32)
    weights = xp.zeros(features.shape[1], xp.float32)
    bias = 0.0
    for _ in range(iterations):
        errors = 1 / (1 + xp.exp(-(features.dot(weights) + bias))) - labels
        weights -= features.T.dot(errors) * (rate / errors.size)
        bias -= errors.mean() * rate
    return weights


def conjugate_gradients(xp, field, iterations):
    def laplacian(grid):
        product = xp.zeros(grid.shape)
        product[1:-1, 1:-1] = grid[1:-1, 1:-1] - stencil(grid)
        return product

    solution = xp.zeros(field.shape)
    residual = laplacian(field)
    direction = residual.copy()
    norm = (residual**2).sum()
    for _ in range(iterations):
        product = laplacian(direction)
        step = norm / (direction * product).sum()
        solution += direction * step
        residual -= product * step
        previous, norm = norm, (residual**2).sum()
        direction = residual + direction * (norm / previous)
    return solution


PROGRAMS = (k_means, k_means_by_products, heat_equation, logistic_regression, conjugate_gradients)


def prepare(library, name, input, iterations):
    program, data = next(program for program in PROGRAMS if program.__name__ == name), library.uniform(*input)
    return lambda: program(library.xp, data, iterations)
