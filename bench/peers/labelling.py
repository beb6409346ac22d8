"""CuPy's labelling, for sections/kernels.rb."""

import cupyx.scipy.ndimage


def prepare(library, name, side, density):
    image = library.uniform([side, side], 1) < density
    return lambda: cupyx.scipy.ndimage.label(image)
