"""Counting cells of degenerate, deep and very large networks."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..harness import creases, duration, peak_megabytes, table
from ..networks import Layer, name, random_layers, save, uniform

BOX = "--box=-1:1"


def pruned(layer: Layer) -> Layer:
    weight, bias = layer
    return 3 * weight * (np.random.default_rng(weight.size).random(weight.shape) < 0.1), bias


def quantised(layer: Layer) -> Layer:
    weight, bias = layer
    step = np.float32(2 ** np.ceil(np.log2(np.abs(weight).max() / 127)))
    return np.round(weight / step) * step, np.round(bias / step) * step


def repeated(layer: Layer) -> Layer:
    weight, bias = layer
    half = len(bias) // 2
    return (np.vstack([weight[:half], -weight[:half]]), np.hstack([bias[:half], -bias[:half]])) if half else layer


def ternary(layer: Layer) -> Layer:
    weight, bias = layer
    return np.clip(np.round(weight * np.sqrt(weight.shape[1] / 2)), -1, 1).astype(np.float32), np.round(4 * bias)


# Each kind, with its width for three inputs and for eight.
KINDS: list[tuple[str, tuple[int, int], Callable[[Layer], Layer]]] = [
    ("generic", (64, 12), lambda layer: layer),
    ("zero biases", (192, 12), lambda layer: (layer[0], 0 * layer[1])),
    ("90% pruned", (192, 36), pruned),
    ("int8 weights", (64, 12), quantised),
    ("ternary weights", (96, 16), ternary),
    ("repeated neurons", (128, 24), repeated),
]


def signs_row(label: str, path: Path, domain: tuple[str, ...] = (BOX,)) -> list[object]:
    run = creases("regions", path, *domain, "--count", "--statistics", threads=1)
    cells = run.answer["cells"]
    return [label, cells, duration(run.seconds), f"{run.seconds / cells * 1e9:,.0f} ns", *run.answer["signs"]]


def special(scratch: Path) -> str:
    rows = []
    for which, (inputs, depth) in enumerate([(3, 3), (8, 2)]):
        for kind, width, change in KINDS:
            widths = uniform(inputs, width[which], depth)
            path = save([change(layer) for layer in random_layers(widths)], scratch / "net")
            rows.append(signs_row(f"{name(widths)}, {kind}", path))
    for widths in (uniform(2, 32, 20), uniform(3, 32, 20)):
        rows.append(signs_row(name(widths), save(random_layers(widths, bias=0.5), scratch / "net")))
    narrow, unbiased = uniform(6, 8, 4), uniform(3, 192, 3)
    rows.append(signs_row(f"{name(narrow)}, on the whole space", save(random_layers(narrow), scratch / "net"), ()))
    path = save(random_layers(unbiased, bias=0), scratch / "net")
    rows.append(signs_row(f"{name(unbiased)}, zero biases, on `[0, 1]^3`", path, ("--box=0:1",)))
    return table(["network", "cells", "time", "a cell", "signs", "by big integers"], rows)


def threads(scratch: Path) -> str:
    rows = []
    even, wide, high = uniform(4, 32, 3), uniform(2, 256, 6), uniform(9, 12, 2)
    for widths, box in [(even, "-1:1"), (even, "-1:100"), (wide, "-1:100"), (high, "-1:1")]:
        job = ("regions", save(random_layers(widths), scratch / "net"), f"--box={box}")
        gains = []
        for flags in (("--count",), ()):
            one, two = (creases(*job, *flags, threads=count) for count in (1, 2))
            gains.append(f"{one.seconds / two.seconds:.2f}")
        rows.append([name(widths), f"`{box}`", one.answer["cells"], *gains])
    return table(["network", "box", "cells", "count", "graph"], rows)


def scale(scratch: Path) -> str:
    rows = []
    for widths in (uniform(3, 56, 4), uniform(3, 120, 4), uniform(3, 256, 4)):
        job = ("regions", save(random_layers(widths, bias=0.25), scratch / "net"), BOX, "--count")
        run = creases(*job)
        cells = run.answer["cells"]
        per_cell, memory = f"{run.seconds / cells * 1e9:,.0f} ns", f"{peak_megabytes(*job):.0f} MB"
        rows.append([name(widths), cells, duration(run.seconds), per_cell, memory])
    return table(["network", "cells", "time", "a cell", "memory"], rows)


def section(scratch: Path) -> str:
    return f"""
## Degenerate, deep and large networks

`regions --count --statistics` on one thread, and on `[-1, 1]^d` unless the row says otherwise:

{special(scratch)}
What a second thread gains. The larger box is lopsided: nearly all its cells lie in one corner.

{threads(scratch)}
As the count grows, on two threads:

{scale(scratch)}"""
