"""Multiply matrices quickly, also in a browser, where NumPy has no BLAS and SciPy has."""

import numpy as np

from privlab._utils.browser import in_browser


def matmul(left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Return `left @ right`, and write it into `out` if that is given."""
    if not (in_browser() and _suits_blas(left, right)):
        return np.matmul(left, right, out=out)
    if right.ndim == 3:
        return np.stack([matmul(left, matrix) for matrix in right], out=out)
    # This is imported late, because it delays the lessons that multiply nothing large.
    from scipy.linalg.blas import get_blas_funcs

    gemm = get_blas_funcs("gemm", (left, right))
    # BLAS stores columns and NumPy stores rows, so computing the transpose avoids every copy.
    first, is_first_transposed = _by_columns(right.T)
    second, is_second_transposed = _by_columns(left.T)
    product = gemm(1, first, second, trans_a=is_first_transposed, trans_b=is_second_transposed).T
    if out is None:
        return product
    out[...] = product
    return out


def _suits_blas(left: np.ndarray, right: np.ndarray) -> bool:
    are_matrices = left.ndim == 2 and right.ndim in (2, 3) and left.shape[1] == right.shape[-2]
    are_floats = left.dtype.char in "fd" and right.dtype.char in "fd"
    # A small product takes less time than choosing the routine.
    return are_matrices and are_floats and left.size * right.shape[-1] > 20_000


def _by_columns(matrix: np.ndarray) -> tuple[np.ndarray, bool]:
    return (matrix, False) if matrix.flags.f_contiguous else (matrix.T, True)
