"""Tells whether a file or folder is the very one that was somewhere else before."""

import os
import struct
import sys
from functools import cache
from typing import Any

# From statx(2), since Python does not give the time of creation on Linux.
_AT_FDCWD = -100
_STATX_BTIME = 0x800
_STATX = struct.Struct("=I 76x qI 164x")  # the mask, and the birth time's seconds and nanoseconds


def identity_of(path: str) -> str:
    """The inode and the time of creation, which outlast a rename and an edit. "" if unknown.

    The inode alone would not do: a new file often gets that of one which was just deleted.
    """
    try:
        status = os.stat(path)
    except OSError:
        return ""
    created = _created(path) if sys.platform == "linux" else getattr(status, "st_birthtime", None)
    return f"{status.st_ino} {created}" if created else ""


def _created(path: str) -> int | None:
    import ctypes

    result, statx = ctypes.create_string_buffer(_STATX.size), _statx()
    if not statx or statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, result):
        return None
    mask, seconds, nanoseconds = _STATX.unpack(result.raw)
    return int(seconds * 10**9 + nanoseconds) if mask & _STATX_BTIME else None


@cache
def _statx() -> Any:
    import ctypes

    return getattr(ctypes.CDLL(None), "statx", None)
