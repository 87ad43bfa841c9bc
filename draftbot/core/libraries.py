"""What to tell a person when a compiled library cannot be loaded."""

import sys

RUNTIME_ADDRESS = "https://aka.ms/vs/17/release/vc_redist.x64.exe"
_LOAD_FAILURES = ("DLL load failed", "load shared object file")
"""Python's words for an extension module, and llvmlite's for its own library."""
_BLOCKED = 4551


def missing_library(error: Exception) -> str | None:
    """The cause and its remedy, if they are known."""
    if isinstance(error, ModuleNotFoundError) and error.name == "numba":
        return "playing games needs Numba, which has no build for Intel Macs."
    if getattr(error, "winerror", None) == _BLOCKED or "Application Control" in str(error):
        return (
            "Windows has blocked a part of draftbot. That is Smart App Control, under App & browser "
            f"control in Windows Security, or an administrator's policy. Windows said: {error}"
        )
    if sys.platform == "win32" and any(words in str(error) for words in _LOAD_FAILURES):
        return (
            "draftbot needs a current Microsoft Visual C++ runtime (MSVCP140.dll). Run install.cmd "
            f"again, or install it from {RUNTIME_ADDRESS} . Windows said: {error}"
        )
    return None
