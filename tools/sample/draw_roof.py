"""Draws roof.png, the picture that scripts/run labels: rows of overlapping tiles, some of them missing."""

import math
import random
import struct
import zlib
from pathlib import Path

WIDTH, HEIGHT = 512, 288
RADIUS = 24  # of a tile
GAP = 3
MORTAR = 24


def grey(x: int, y: int) -> int:
    """The highest tile that covers a pixel is the one that shows."""
    for row in range(y // RADIUS, y // RADIUS + 2):
        shift = row % 2 * RADIUS
        column = round((x - shift) / (2 * RADIUS))
        distance = math.hypot(x - shift - 2 * RADIUS * column, y - RADIUS * row)
        if distance <= RADIUS:
            luck = random.Random(100 * row + column).random()
            if distance > RADIUS - GAP or luck < 0.1:
                return MORTAR
            return 100 + 8 * int(10 * luck) + 8 * int(distance / 3)
    return MORTAR


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def main() -> None:
    rows = b"".join(bytes([0, *(grey(x, y) for x in range(WIDTH))]) for y in range(HEIGHT))
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 0, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    Path(__file__).with_name("roof.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


if __name__ == "__main__":
    main()
