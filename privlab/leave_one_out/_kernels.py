"""These kernels also give their derivatives with respect to the query."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from privlab._utils.inputs import finite_array, require_choice, require_count, require_number
from privlab._utils.products import matmul
from privlab.leave_one_out._activations import EXPECTATIONS, Triple


class SmoothKernel:
    """A smooth kernel depends on a query q and a record x only through q·x, q·q and x·x."""

    def of_products(self, qx: np.ndarray, qq: np.ndarray, xx: np.ndarray, p: int) -> Triple:
        """Evaluate k(q, x) and its derivatives from inner products.

        Parameters
        ----------
        qx : ndarray
            This holds the products q·x of queries and records.
        qq : ndarray
            This holds the products q·q, and broadcasts against `qx`.
        xx : ndarray
            This holds the products x·x, and broadcasts against `qx`.
        p : int
            This is the number of features.

        Returns
        -------
        tuple of ndarray
            These are the value, and its derivatives with respect to q·x and q·q.
        """
        raise NotImplementedError

    def on_diagonal(self, qq: np.ndarray, p: int) -> tuple[np.ndarray, np.ndarray]:
        """Evaluate k(q, q) and its derivative.

        Parameters
        ----------
        qq : ndarray
            This holds the squared norms q·q of the queries.
        p : int
            This is the number of features.

        Returns
        -------
        value : ndarray
            This is k(q, q), with the shape of `qq`.
        by_qq : ndarray
            This is its derivative with respect to q·q.
        """
        value, by_qx, by_qq = self.of_products(qq, qq, qq, p)
        return value, by_qx + 2 * by_qq

    def __call__(self, A: ArrayLike, B: ArrayLike) -> np.ndarray:
        """Return the kernel matrix between two sets of rows.

        Parameters
        ----------
        A : array-like of shape (m, features)
            These are the first arguments of the kernel.
        B : array-like of shape (n, features)
            These are the second arguments of the kernel.

        Returns
        -------
        ndarray of shape (m, n)
            Entry (i, j) is k(A[i], B[j]).
        """
        first = finite_array(A, "A", [2])
        second = finite_array(B, "B", [2])
        if (p := first.shape[1]) != second.shape[1]:
            raise ValueError(f"A has {p} features but B has {second.shape[1]}; they must match")
        squares = np.vecdot(first, first)[:, None], np.vecdot(second, second)
        return self.of_products(matmul(first, second.T), *squares, p)[0]


@dataclass(frozen=True)
class RBF(SmoothKernel):
    """The radial basis function kernel is exp(−distance² / (2 length_scale²)).

    Attributes
    ----------
    length_scale : float
        This is the distance over which the kernel decays, in the units of the features, above 0.
    """

    length_scale: float = 1.0

    def __post_init__(self) -> None:
        require_number(self.length_scale, "length_scale", "(0, inf)")

    def of_products(self, qx: np.ndarray, qq: np.ndarray, xx: np.ndarray, p: int) -> Triple:
        """Evaluate k(q, x) and its derivatives from inner products.

        Parameters
        ----------
        qx : ndarray
            This holds the products q·x of queries and records.
        qq : ndarray
            This holds the products q·q, and broadcasts against `qx`.
        xx : ndarray
            This holds the products x·x, and broadcasts against `qx`.
        p : int
            This is the number of features.

        Returns
        -------
        tuple of ndarray
            These are the value, and its derivatives with respect to q·x and q·q.
        """
        rate = 0.5 / self.length_scale**2
        value = np.exp(-rate * np.maximum(qq + xx - 2 * qx, 0))
        return value, 2 * rate * value, -rate * value


@dataclass(frozen=True)
class Matern(SmoothKernel):
    """The Matérn 3/2 kernel is (1 + t) exp(−t), where t = √3 distance / length_scale.

    Attributes
    ----------
    length_scale : float
        This is the distance over which the kernel decays, in the units of the features, above 0.
    """

    length_scale: float = 1.0

    def __post_init__(self) -> None:
        require_number(self.length_scale, "length_scale", "(0, inf)")

    def of_products(self, qx: np.ndarray, qq: np.ndarray, xx: np.ndarray, p: int) -> Triple:
        """Evaluate k(q, x) and its derivatives from inner products.

        Parameters
        ----------
        qx : ndarray
            This holds the products q·x of queries and records.
        qq : ndarray
            This holds the products q·q, and broadcasts against `qx`.
        xx : ndarray
            This holds the products x·x, and broadcasts against `qx`.
        p : int
            This is the number of features.

        Returns
        -------
        tuple of ndarray
            These are the value, and its derivatives with respect to q·x and q·q.
        """
        t = np.sqrt(3 * np.maximum(qq + xx - 2 * qx, 0)) / self.length_scale
        decay = np.exp(-t)
        rate = 1.5 / self.length_scale**2
        return (1 + t) * decay, 2 * rate * decay, -rate * decay


@dataclass(frozen=True)
class NNGP(SmoothKernel):
    """The NNGP kernel is the covariance of an infinitely wide network's outputs at initialization.

    Attributes
    ----------
    activation : str
        The activation function is "relu", "gelu", "erf" or "tanh".
    depth : int
        This is the number of hidden layers, 0 or more.
    weight_variance : float
        This is the variance of each weight times the number of its layer's inputs, above 0.
    bias_variance : float
        This is the variance of each bias, 0 or more.
    """

    activation: str = "relu"
    depth: int = 1
    weight_variance: float = 2.0
    bias_variance: float = 0.01

    def __post_init__(self) -> None:
        require_choice(self.activation, "activation", EXPECTATIONS)
        require_count(self.depth, "depth", least=0)
        require_number(self.weight_variance, "weight_variance", "(0, inf)")
        require_number(self.bias_variance, "bias_variance", "[0, inf)")

    def of_products(self, qx: np.ndarray, qq: np.ndarray, xx: np.ndarray, p: int) -> Triple:
        """Evaluate k(q, x) and its derivatives from inner products.

        Parameters
        ----------
        qx : ndarray
            This holds the products q·x of queries and records.
        qq : ndarray
            This holds the products q·q, and broadcasts against `qx`.
        xx : ndarray
            This holds the products x·x, and broadcasts against `qx`.
        p : int
            This is the number of features.

        Returns
        -------
        tuple of ndarray
            These are the value, and its derivatives with respect to q·x and q·q.
        """
        expect = EXPECTATIONS[self.activation]
        s = self.weight_variance
        bias = self.bias_variance
        c, a, b = (s * product / p + bias for product in (qx, qq, xx))
        c_by_qx = np.full_like(c, s / p)
        c_by_qq = np.zeros_like(c)
        a_by_qq = np.full_like(a, s / p)
        for _ in range(self.depth):
            F, F_c, F_a = expect(c, a, b)
            own, own_c, own_a = expect(a, a, a)
            c_by_qx = s * F_c * c_by_qx
            c_by_qq = s * (F_c * c_by_qq + F_a * a_by_qq)
            a_by_qq = s * (own_c + 2 * own_a) * a_by_qq
            c = s * F + bias
            a = s * own + bias
            b = s * expect(b, b, b)[0] + bias
        return c, c_by_qx, c_by_qq


@dataclass(frozen=True)
class Correlation(SmoothKernel):
    """This kernel rescales another kernel so that k(x, x) = 1.

    Attributes
    ----------
    kernel : RBF, Matern, NNGP or Correlation
        This is the kernel k to rescale. The result is k(q, x) / √(k(q, q) k(x, x)).
    """

    kernel: SmoothKernel

    def __post_init__(self) -> None:
        require_smooth(self.kernel)

    def of_products(self, qx: np.ndarray, qq: np.ndarray, xx: np.ndarray, p: int) -> Triple:
        """Evaluate k(q, x) and its derivatives from inner products.

        Parameters
        ----------
        qx : ndarray
            This holds the products q·x of queries and records.
        qq : ndarray
            This holds the products q·q, and broadcasts against `qx`.
        xx : ndarray
            This holds the products x·x, and broadcasts against `qx`.
        p : int
            This is the number of features.

        Returns
        -------
        tuple of ndarray
            These are the value, and its derivatives with respect to q·x and q·q.
        """
        value, by_qx, by_qq = self.kernel.of_products(qx, qq, xx, p)
        (own, own_by_qq), (other, _) = (self.kernel.on_diagonal(square, p) for square in (qq, xx))
        if min(np.min(own), np.min(other)) < 1e-140:
            raise ValueError(f"{self.kernel} gives a row no variance, so it has no correlation")
        size = np.sqrt(own * other)
        return value / size, by_qx / size, (by_qq - value * own_by_qq / (2 * own)) / size


def require_smooth(kernel: object) -> SmoothKernel:
    if not isinstance(kernel, SmoothKernel):
        raise TypeError(
            f"kernel must be privlab's RBF, Matern, NNGP or Correlation here, not {kernel!r}"
        )
    return kernel
