"""Multiply matrices quickly, also in a browser, where NumPy has no BLAS and SciPy has."""

import numpy as np
import scipy  # It imports a submodule at its first use.

from privlab._utils.browser import in_browser


def matmul(left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Return `left @ right`, and write it into `out` if that is given."""
    if not (in_browser() and _are_large_floats(left, right)):
        return np.matmul(left, right, out=out)
    if right.ndim == 3:
        return np.stack([matmul(left, matrix) for matrix in right], out=out)
    # The search for the entries pays only if each of them is used many times.
    is_sparse = right.shape[1] > 32 and _is_sparse(left)
    product = _sparse_product(left, right) if is_sparse else _blas_product(left, right)
    if out is None:
        return product
    out[...] = product
    return out


def _are_large_floats(left: np.ndarray, right: np.ndarray) -> bool:
    are_matrices = left.ndim == 2 and right.ndim in (2, 3) and left.shape[1] == right.shape[-2]
    are_floats = left.dtype.char in "fd" and right.dtype.char in "fd"
    # A small product takes less time than choosing the routine.
    return are_matrices and are_floats and left.size * right.shape[-1] > 20_000


def _is_sparse(matrix: np.ndarray) -> bool:
    """One-hot rows are sparse. The last row alone rules out most other matrices."""
    return all(np.count_nonzero(part != 0) < part.size / 20 for part in (matrix[-1], matrix))


def _sparse_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    # SciPy's own search for the entries takes several times as long.
    places = np.divmod(np.flatnonzero(left != 0), left.shape[1])
    return scipy.sparse.coo_array((left[places], places), left.shape) @ right


def _blas_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if left.T.__array_interface__ == right.__array_interface__:
        return _symmetric_product(left)
    gemm = scipy.linalg.get_blas_funcs("gemm", (left, right))
    # BLAS stores columns and NumPy stores rows, so computing the transpose avoids every copy.
    first, is_first_transposed = _by_columns(right.T)
    second, is_second_transposed = _by_columns(left.T)
    return gemm(1, first, second, trans_a=is_first_transposed, trans_b=is_second_transposed).T


def _symmetric_product(rows: np.ndarray) -> np.ndarray:
    """Return `rows @ rows.T`, of which only one triangle need be computed."""
    matrix, is_transposed = _by_columns(rows)
    triangle = scipy.linalg.get_blas_funcs("syrk", (rows,))(1, matrix, trans=is_transposed)
    product = triangle + triangle.T
    np.fill_diagonal(product, triangle.diagonal())
    return product


def _by_columns(matrix: np.ndarray) -> tuple[np.ndarray, bool]:
    return (matrix, False) if matrix.flags.f_contiguous else (matrix.T, True)
