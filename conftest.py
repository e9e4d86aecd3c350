"""Settings shared by the unit tests and the kernels that nbval starts."""

import os

os.environ["PRIVLAB_STRICT"] = "1"
# The lessons' matrices are small, and more threads only slow them down.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
