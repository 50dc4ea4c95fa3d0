"""Whether a notebook is running for a reader, or for the built book."""

import os

# The Sphinx extension sets this, and the chapters' kernels inherit it.
STATIC_VARIABLE = "KERNELCOURSE_STATIC"


def in_book_build() -> bool:
    return bool(os.environ.get(STATIC_VARIABLE))
