"""Cells and their graph, beside regioncam and relucent."""

from functools import partial
from pathlib import Path

import regioncam
import relucent
import torch

from ..harness import best_of, creases, duration, peak_megabytes, table
from ..networks import Layer, name, random_layers, save, uniform

BOX = "--box=-1:1"
SHAPES = [(2, 8, 2), (2, 128, 5), (2, 256, 6), (3, 64, 4), (4, 32, 3), (5, 16, 3), (6, 12, 2), (7, 12, 2), (7, 24, 1)]
SHAPES += [(8, 10, 2), (12, 10, 2), (20, 8, 2)]


def shapes(scratch: Path) -> str:
    rows = []
    for shape in SHAPES:
        widths = uniform(*shape)
        job = ("regions", save(random_layers(widths), scratch / "net"), BOX)
        one, two = (creases(*job, "--count", threads=threads) for threads in (1, 2))
        avx2 = creases(*job, "--count", threads=1, env={"CREASES_SIMD": "avx2"})
        graph, cells = creases(*job, threads=1), one.answer["cells"]
        memory = peak_megabytes(*job, "--count"), peak_megabytes(*job)
        per_cell = round((memory[1] - memory[0]) * 1e6 / cells) if cells > 50_000 else "-"
        times = (duration(run.seconds) for run in (one, avx2, two, graph))
        rows.append([name(widths), cells, *times, f"{memory[0]:.0f} MB", per_cell])
    header = ["network", "cells", "count", "AVX2", "two threads", "graph", "count's memory", "graph's bytes a cell"]
    return table(header, rows)


def with_regioncam(layers: list[Layer]) -> int:
    plane = regioncam.Regioncam(size=1)
    for index, (weight, bias) in enumerate(layers):
        if index:
            plane.relu()
        plane.linear(weight.T.copy(), bias)
    return int(plane.num_faces)


def with_relucent(layers: list[Layer]) -> int:
    modules: list[torch.nn.Module] = []
    for weight, bias in layers:
        linear = torch.nn.Linear(weight.shape[1], weight.shape[0])
        linear.load_state_dict({"weight": torch.from_numpy(weight), "bias": torch.from_numpy(bias)})
        modules += [linear, torch.nn.ReLU()]
    cells = relucent.Complex(torch.nn.Sequential(*modules[:-1]))
    cells.bfs(nworkers=1, verbose=0)
    return len(cells)


def peers(scratch: Path) -> str:
    rows = []
    for peer, count, flag, sizes in [
        ("regioncam", with_regioncam, BOX, [(2, 32, 4), (2, 128, 5), (2, 192, 5)]),
        ("relucent", with_relucent, "--method=walk", [(2, 24, 3), (4, 8, 2)]),
    ]:
        for shape in sizes:
            layers = random_layers(uniform(*shape))
            ours = creases("regions", save(layers, scratch / "net"), flag, threads=1)
            seconds, cells = best_of(partial(count, layers))
            ourselves = [name(uniform(*shape)), f"`{flag}`", ours.answer["cells"], duration(ours.seconds)]
            rows.append([*ourselves, peer, cells, duration(seconds), f"{seconds / ours.seconds:,.1f}"])
    return table(["network", "flag", "cells", "creases", "peer", "peer's cells", "peer's time", "ratio"], rows)


def exports(scratch: Path) -> str:
    rows = []
    for shape in [(2, 8, 2), (2, 128, 4), (3, 24, 3)]:
        job = ("regions", save(random_layers(uniform(*shape)), scratch / "net"), BOX)
        flags = [("--cells", "cells.jsonl"), ("--graph", "graph.graphml"), ("--plot", "plot.png")][: 5 - shape[0]]
        runs = [creases(*job, flag, scratch / file) for flag, file in flags]
        rows.append([name(uniform(*shape)), runs[0].answer["cells"], *(duration(run.seconds) for run in runs), "-"][:5])
    return table(["network", "cells", "`--cells`", "`--graph`", "`--plot`"], rows)


def section(scratch: Path) -> str:
    return f"""
## Regions

Random He-initialised networks on `[-1, 1]^d`, on one thread unless the column says otherwise. "Graph" adds the
adjacencies and linear regions to the count. The count builds no cells for the last layer, so it is furthest ahead on
shallow networks.

{shapes(scratch)}
Beside the peers, which run in process on one worker and are not exact. regioncam works in `float32` on the square, and
keeps every vertex's value in every layer, which `creases` does not; `creases` builds the graph. relucent walks the
whole space with a linear program for each wall, and keeps each cell's inequalities.

{peers(scratch)}
Writing files, on two threads, the search included:

{exports(scratch)}"""
