"""The outline of Triton that Spillway relies on. test/soak/packages uses the real ones."""

import os

__version__ = os.environ.get("OUTLINE_VERSION", "3.6.0")

from .backends.amd import compiler  # noqa: E402, F401
