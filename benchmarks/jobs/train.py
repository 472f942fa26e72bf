"""`creases train` beside PyTorch, on the same samples, architectures and settings."""

import json
import math
import statistics
import subprocess
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from benchmarks.harness import best_of, command_line, creases, duration, table

LEARNING_RATE = 0.003
ACTIVATIONS = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}


@dataclass(frozen=True)
class Case:
    """A built-in data set and how to train on it."""

    dataset: str
    widths: tuple[int, ...]
    activation: str
    batch: int
    epochs: int
    seeds: int = 9

    def arguments(self, network: Path, samples: Path) -> list[object]:
        return [
            *("train", "--dataset", self.dataset, "--widths", ",".join(map(str, self.widths))),
            *("--activation", self.activation, "--batch", self.batch, "--epochs", self.epochs),
            *("--learning-rate", LEARNING_RATE, "--raw-units", "-o", network, "--save-samples", samples),
        ]


CASES = [
    Case("sine", (1, 20, 20, 1), "tanh", 32, 500),
    # A run either unrolls the spiral or folds it, so the median needs more seeds.
    Case("spiral", (2, 32, 32, 1, 32, 32, 2), "relu", 64, 200, seeds=41),
    Case("face", (3, 64, 64, 2, 64, 64, 3), "relu", 64, 25),
    Case("moons", (2, 256, 256, 256, 1), "relu", 128, 100),
    Case("face", (3, 768, 384, 192, 96, 48, 2, 48, 96, 192, 384, 768, 3), "relu", 256, 8),
]


def torch_network(case: Case) -> torch.nn.Module:
    """The same layers; the output and an autoencoder's code are affine."""
    layers: list[torch.nn.Module] = []
    for inputs, outputs in pairwise(case.widths[:-1]):
        layers.append(torch.nn.Linear(inputs, outputs))
        if outputs >= case.widths[0]:
            layers.append(ACTIVATIONS[case.activation]())
    return torch.nn.Sequential(*layers, torch.nn.Linear(case.widths[-2], case.widths[-1]))


def train_in_torch(case: Case, inputs: torch.Tensor, targets: torch.Tensor, threads: int, seed: int = 0) -> float:
    """Trains, and returns the final mean squared error."""
    torch.set_num_threads(threads)
    torch.manual_seed(seed)
    network = torch_network(case)
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    steps = case.epochs * math.ceil(len(inputs) / case.batch)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for _ in range(case.epochs):
        for batch in torch.split(torch.randperm(len(inputs)), case.batch):
            optimizer.zero_grad()
            torch.autograd.backward(torch.nn.functional.mse_loss(network(inputs[batch]), targets[batch]))
            optimizer.step()
            schedule.step()
    with torch.no_grad():
        return float(torch.nn.functional.mse_loss(network(inputs), targets))


def measure(case: Case, scratch: Path) -> list[object]:
    network, samples = scratch / "trained.onnx", scratch / "samples.csv"
    runs = [creases(*case.arguments(network, samples), threads=threads) for threads in (1, 2)]
    rows = np.loadtxt(samples, delimiter=",", dtype=np.float32)
    inputs, targets = rows[:, : case.widths[0]].copy(), rows[:, -case.widths[-1] :].copy()

    session = onnxruntime.InferenceSession(network)
    (outputs,) = session.run(None, {session.get_inputs()[0].name: inputs})
    loss = float(np.mean((outputs - targets) ** 2))
    if runs[0].answer != runs[1].answer or not math.isclose(loss, runs[0].answer["loss"], rel_tol=1e-2):
        raise RuntimeError(f"{case}: the thread counts or onnxruntime disagree")

    tensors, seeds = (torch.from_numpy(inputs), torch.from_numpy(targets)), range(case.seeds)

    def peer_seconds(threads: int) -> float:
        return best_of(lambda: train_in_torch(case, *tensors, threads))[0]

    def our_losses(*flags: str) -> list[float]:
        lines = (command_line([*case.arguments(network, samples), *flags, "--seed", seed], 2) for seed in seeds)
        return [json.loads(subprocess.check_output(line))["loss"] for line in lines]

    losses = our_losses(), our_losses("--lecun"), [train_in_torch(case, *tensors, 2, seed) for seed in seeds]
    return [
        f"{'-'.join(map(str, case.widths))} {case.activation}",
        case.batch,
        runs[0].answer["steps"],
        " / ".join(duration(run.seconds) for run in runs),
        " / ".join(duration(peer_seconds(threads)) for threads in (1, 2)),
        case.seeds,
        *(f"{statistics.median(column):.1e}" for column in losses),
    ]


def section(scratch: Path) -> str:
    # The first optimiser that PyTorch makes imports its compiler, which is start-up too.
    torch.optim.Adam(torch.nn.Linear(1, 1).parameters(), fused=True).step()
    header = [
        "network",
        "batch",
        "steps",
        "creases",
        "PyTorch",
        "seeds",
        "loss",
        "loss with `--lecun`",
        "PyTorch's loss",
    ]
    return (
        "## Training\n\n"
        "Adam on the squared error of built-in data, with one thread / two threads. `creases train` is timed as a "
        f"whole process, writing included; PyTorch {torch.__version__} (eager, fused Adam) without its start-up. "
        "Losses are medians over the seeds. They differ by the starting weights: for a ReLU with n inputs "
        "these lie within √(6/n), within √(3/n) under `--lecun`, and within √(1/n) in PyTorch. "
        "onnxruntime recomputes the loss of a written network.\n\n"
        + table(header, (measure(case, scratch) for case in CASES))
    )
