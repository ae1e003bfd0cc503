"""Matrix products that stay on the calling thread.

OpenBLAS shares a product of more than 2^18 multiplications between threads, and waits for them.
When the other cores are busy that wait is several milliseconds, for a product of 20 µs.
"""

import numpy as np

from ..network import Array

#: The most multiplications in one call.
SLAB = 2**18
#: A product larger than this takes long enough to gain from threads.
_WORTH_THREADS = 2**27


def product(left: Array, right: Array) -> Array:
    """`left @ right`, for two matrices or two equal stacks of them."""
    if left.ndim == 2 and left.size * right.shape[1] <= SLAB:
        return left.dot(right)  # type: ignore[no-any-return]
    (rows, inner), columns = left.shape[-2:], right.shape[-1]
    work = rows * inner * columns
    if work <= SLAB or work > _WORTH_THREADS:
        return left @ right  # type: ignore[no-any-return]
    longest = max(rows, inner, columns)
    step = max(1, longest * SLAB // work)
    slabs = [slice(start, start + step) for start in range(0, longest, step)]
    result = np.zeros((*left.shape[:-1], columns))
    for slab in slabs:
        if longest == rows:
            np.matmul(left[..., slab, :], right, out=result[..., slab, :])
        elif longest == columns:
            np.matmul(left, right[..., slab], out=result[..., slab])
        else:
            result += left[..., slab] @ right[..., slab, :]
    return result
