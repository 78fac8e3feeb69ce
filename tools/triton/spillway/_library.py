"""The part of <spillway/spillway.h> that the guard needs."""

import functools
from ctypes import CDLL, POINTER, Structure, byref, c_bool, c_char_p, c_int, c_size_t, c_uint
from ctypes import c_void_p
from pathlib import Path
from typing import List, NamedTuple, Optional

O3 = 4


class Bytes(Structure):
    _fields_ = [("data", c_char_p), ("size", c_size_t)]


class Baseline(Structure):
    _fields_ = [("object", Bytes), ("ir", Bytes), ("make_ir", c_void_p), ("context", c_void_p)]


class Request(Structure):
    _fields_ = [
        ("triple", c_char_p), ("processor", c_char_p), ("features", c_char_p),
        ("opt_level", c_int), ("file_type", c_int), ("fuse_fp", c_bool), ("options", c_char_p),
        ("want_remarks", c_bool), ("want_kernels", c_bool),
        ("record_format", c_char_p), ("record_filter", c_char_p),
    ]


class Remark(Structure):
    _fields_ = [
        ("kind", c_int), ("pass_name", c_char_p), ("name", c_char_p), ("function", c_char_p),
        ("file", c_char_p), ("line", c_uint), ("column", c_uint), ("message", c_char_p),
        ("arguments", c_void_p), ("argument_count", c_size_t),
    ]


class Result(Structure):  # its first fields
    _fields_ = [
        ("error", c_char_p), ("log", c_char_p), ("code", Bytes), ("record", Bytes),
        ("remarks", POINTER(Remark)), ("remark_count", c_size_t),
    ]


class Outcome(NamedTuple):
    assembly: Optional[str]  # None: the baseline stays
    verdicts: List[str]


class SpillwayError(Exception):
    """A request that the library refuses, such as an unknown option."""


def path() -> Path:
    """Every way of installing puts this package somewhere under the library's prefix."""
    for prefix in Path(__file__).resolve().parents:
        for folder in "lib", "lib64":
            if (prefix / folder / "libspillway.so").is_file():
                return prefix / folder / "libspillway.so"
    raise FileNotFoundError(f"there is no lib/libspillway.so in any folder above {__file__}")


@functools.lru_cache(maxsize=None)
def load() -> CDLL:
    library = CDLL(str(path()))
    library.spillway_guard.restype = POINTER(Result)
    library.spillway_free_result.restype = None
    return library


def guard(ir: str, baseline: bytes, features: str, fuse_fp: bool, dynamic_lds: int) -> Outcome:
    """Compiles `ir` at -O3, and returns its assembly if that is better than the object."""
    text = ir.encode()
    request = Request(features=features.encode(), opt_level=O3, fuse_fp=fuse_fp,
                      options=f"-spillway-dynamic-lds={dynamic_lds}".encode())
    pointer = load().spillway_guard(
        byref(Baseline(Bytes(baseline, len(baseline)), Bytes(text, len(text)))), byref(request))
    try:
        result = pointer.contents
        if result.error:
            raise SpillwayError(result.error.decode(errors="replace"))
        verdicts = [b"%s: %s" % (remark.name, remark.message)
                    for remark in result.remarks[:result.remark_count]]
        return Outcome(result.code.data and result.code.data.decode(),
                       [line.decode(errors="replace") for line in verdicts])
    finally:
        load().spillway_free_result(pointer)
