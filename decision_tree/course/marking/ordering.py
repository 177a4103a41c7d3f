"""Put like answers one after another."""

import re
import zlib

import numpy as np

WIDTH = 512  # Words are hashed into this many columns.


def like_together(texts: list[str]) -> list[int]:
    """An order of `texts`. Each part is cut in two between its most unlike answers, again and again."""
    vectors = np.zeros((len(texts), WIDTH), np.float32)
    for vector, text in zip(vectors, texts):
        vector[
            [zlib.crc32(word.encode()) % WIDTH for word in {*re.findall(r"\w+", text.lower())}]
        ] = 1
    vectors *= np.log((len(texts) + 1) / (vectors.sum(axis=0) + 1)) + 0.1
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    order, parts = list[int](), [np.arange(len(texts))]
    while parts:
        part = parts.pop()
        if len(part) <= 2:
            order += part.tolist()
            continue
        rows = vectors[part]
        one = rows[(rows @ rows[0]).argmin()]
        leaning = rows @ (one - rows[(rows @ one).argmin()])
        ranked = np.argsort(leaning, kind="stable")
        # At the widest gap, but far enough from the ends to keep the work near n log n.
        margin = len(part) // 4
        cut = margin + 1 + int(np.diff(leaning[ranked])[margin : len(part) - 1 - margin].argmax())
        parts += [part[ranked[cut:]], part[ranked[:cut]]]
    return order
