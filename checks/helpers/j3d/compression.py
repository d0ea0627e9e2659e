"""Yaz0 and Yay0. The crunch64 package does the work, since plain Python is too slow for whole stages."""

import crunch64

YAZ0 = b"Yaz0"
YAY0 = b"Yay0"
PLAIN = b""


def packing_of(data: bytes) -> bytes:
    """YAZ0, YAY0 or PLAIN. Only the content tells: a file's extension does not."""
    magic = data[:4]
    return magic if magic in (YAZ0, YAY0) else PLAIN


def decompress(data: bytes) -> bytes:
    """Plain data is returned as it is."""
    packing = packing_of(data)
    if packing == YAZ0:
        return crunch64.yaz0.decompress(data)
    if packing == YAY0:
        return crunch64.yay0.decompress(data)
    return data


def compress(data: bytes, packing: bytes) -> bytes:
    if packing == YAZ0:
        return crunch64.yaz0.compress(data)
    if packing == YAY0:
        return crunch64.yay0.compress(data)
    return data
