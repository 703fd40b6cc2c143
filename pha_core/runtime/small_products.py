"""Exact products of rows of bytes, without torch and with nothing to prepare for each shape."""

import numpy as np

from pha_core.runtime.arrays import Ints
from pha_core.runtime.fallback import falls_back_to


def products_as_floats(first: Ints, second: Ints) -> Ints:
    return (first.astype(np.float32) @ second.astype(np.float32).T).astype(np.int32)


@falls_back_to(products_as_floats)
def small_products(first: Ints, second: Ints) -> Ints:
    """`first @ second.T`"""
    from pha_core.runtime.private import products

    return products.byte_products(first, second)
