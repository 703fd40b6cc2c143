"""All code that leans on what numba, llvmlite, torch or umap-learn do not promise to keep.

Only `pha_core.runtime` imports from here, and only inside a function under `falls_back_to`.
"""
