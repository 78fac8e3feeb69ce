"""Spillway for Python programs. `import spillway.triton` switches it on for Triton's kernels."""
