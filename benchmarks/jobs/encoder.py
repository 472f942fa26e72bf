"""`encodable --encoder`, `regions --certificate`, and `check` on the certificates of both."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import creases, duration, table
from benchmarks.networks import Layer, double_layers, random_layers, rounded, save_json

BIAS = 0.2


def height_field(path: Path, side: int) -> Path:
    """A wavy sheet over [-1, 1]^2 with 2 side^2 triangles."""
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, side + 1)] * 2))
    corner = (np.arange(side)[:, None] * (side + 1) + np.arange(side) + 1).reshape(-1, 1)
    faces = (corner + np.array([0, 1, side + 2, 0, side + 2, side + 1])).reshape(-1, 3)
    with path.open("w") as out:
        np.savetxt(out, np.column_stack([x, y, 0.3 * np.sin(4 * x) * np.cos(3 * y)]), "v %.9g %.9g %.9g")
        np.savetxt(out, faces, "f %d %d %d")
    return path


def helix(path: Path, points: int) -> Path:
    """A hundred widening turns, whose first two coordinates are a spiral."""
    t = np.linspace(0.05, 1, points)
    np.savetxt(path, np.column_stack([t * np.cos(660 * t), t * np.sin(660 * t), t - 0.5]), "%.9f", ",")
    return path


def nearly_a_projection(widths: Sequence[int]) -> list[Layer]:
    """Dense layers in which a few neurons carry the first coordinates, and the others bend them."""
    layers, latent = double_layers(widths, BIAS), widths[-1]
    for index, (weight, bias) in enumerate(layers):
        weight[:latent] *= 0.05
        weight[:latent, :latent] += np.eye(latent)
        bias[:latent] = 2 * (index == 0)
        if index > 0:
            bias[latent:] -= 2 * weight[latent:, :latent].sum(axis=1)
    return rounded(layers)


def checked(certificate: Path) -> list[str]:
    return [f"{certificate.stat().st_size / 1e6:.3g} MB", duration(creases("check", certificate).seconds)]


def encoder_rows(scratch: Path) -> list[list[object]]:
    small, medium, large = (height_field(scratch / f"sheet{side}.obj", side) for side in (2, 59, 187))
    curve, deep = helix(scratch / "helix.csv", 1_000_000), (3, 64, 64, 64, 2)
    cases = [
        ("8 triangles", small, nearly_a_projection((3, 8, 2)), []),
        ("6,962 triangles", medium, nearly_a_projection(deep), []),
        ("69,938 triangles", large, nearly_a_projection(deep), []),
        ("69,938 triangles", large, random_layers(deep, BIAS), []),
        ("69,938 triangles, `--quick`", large, random_layers(deep, BIAS), ["--quick"]),
        ("6,962 triangles", medium, nearly_a_projection((3, 64, 64, 64, 3)), []),
        ("999,999 segments", curve, nearly_a_projection((3, 16, 16, 2)), []),
    ]
    rows: list[list[object]] = []
    for name, shape, layers, flags in cases:
        network, proof = save_json(layers, scratch / "encoder"), scratch / "proof.json"
        run = creases("encodable", shape, "--encoder", network, "--certificate", proof, *flags)
        widths = "-".join(map(str, [3, *(len(bias) for _, bias in layers)]))
        facts = [run.answer[key] for key in ("verdict", "cells", "fragments")]
        rows.append([name, widths, *facts, duration(run.seconds), *checked(proof)])
    return rows


def regions_rows(scratch: Path) -> list[list[object]]:
    rows: list[list[object]] = []
    planar = [(2, 8, 8, 1), (2, 128, 128, 128, 128, 1)]
    for widths in [*planar, (3, 32, 32, 32, 32, 1), (5, 16, 16, 1), (8, 10, 10, 1), (10, 6, 6, 1)]:
        network, proof = save_json(random_layers(widths, BIAS), scratch / "network"), scratch / "proof.json"
        command = ["regions", network, "--box=-1:1", "--count"]
        plain, certified = creases(*command), creases(*command, "--certificate", proof)
        times = [duration(run.seconds) for run in (plain, certified)]
        rows.append(["-".join(map(str, widths)), certified.answer["cells"], *times, *checked(proof)])
    return rows


def section(scratch: Path) -> str:
    tail = ["certificate", "`check` alone"]
    return (
        "## Encoders and certificates\n\n"
        "`creases encodable --encoder` on a height field and a helix, on two threads. The time is that of the "
        "whole process: reading, deciding, checking the certificate and writing it. The encoders have dense "
        "random weights; those that embed have a few neurons that carry the first coordinates.\n\n"
        + table(["shape", "encoder", "verdict", "cells", "fragments", "time", *tail], encoder_rows(scratch))
        + "\n`creases regions --count` on random networks over [-1, 1]^d, without and with a checked certificate.\n\n"
        + table(["network", "cells", "count", "certified", *tail], regions_rows(scratch))
    )
