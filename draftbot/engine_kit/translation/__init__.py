"""Translating rules from their source into LLVM's instructions.

Numba's own way, made for all of NumPy, takes ten times as long. Arithmetic is still Numba's.
"""
