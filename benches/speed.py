"""The table of speeds. relata and each peer run in turn, as whole processes."""

import os
import socket
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import crosswalks
import inputs
from common import (
    PROJECT,
    RELATA,
    cases,
    labelled_pairs,
    logmap,
    measured,
    ontologies,
    peer,
    print_header,
    print_row,
    relata,
)

THREADS = len(os.sched_getaffinity(0))
TERMS = 100_000
TYPED_PAIRS = 30_000
TRAINED_PAIRS = 3_000
SIZES = (30_000, 300_000)

# Seconds and megabytes.
Cost = tuple[float, float]


def ours(*arguments: object) -> Cost:
    return measured([RELATA, *arguments])


def medians(runs: list[Callable[[], Cost]], repeats: int) -> list[Cost]:
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [sorted(costs)[repeats // 2] for costs in zip(*rounds, strict=True)]


def row(job: str, cost: Cost, rival: str = "", theirs: float = 0) -> None:
    seconds, memory = cost
    comparison = [f"{theirs:.1f}", f"{theirs / seconds:.1f}x"] if rival else ["", ""]
    print_row(job, [f"{seconds:.2f}", f"{memory:.0f}" if memory else "", rival, *comparison])


def summary(title: str, races: dict[str, list[Cost]]) -> None:
    """Each race has relata's cost and LogMap's. The memory is the most that any case took."""
    own, theirs = (geometric_mean(costs[side][0] for costs in races.values()) for side in (0, 1))
    memory = max(costs[0][1] for costs in races.values())
    row(f"{title}: geometric mean of {len(races)}", (own, memory), "LogMap", theirs)
    name, (worst, beside) = min(races.items(), key=lambda race: race[1][1][0] / race[1][0][0])
    row(f"The least lead among those: {name}", worst, "LogMap", beside[0])


def matching(options: Namespace) -> None:
    def race(case: Path, repeats: int = 1) -> list[Cost]:
        return medians(
            [
                lambda: ours("match", *ontologies(case), "-o", options.work / "found.rdf", "--homes=auto"),
                lambda: logmap(options.logmap, case, options.work)[1],
            ],
            repeats,
        )

    single = [
        ("Anatomy", cases(options.data / "oaei/anatomy")[0], 5),
        ("HeLiS-FoodOn", inputs.unpacked(options.data / "scale/helis-foodon", options.work), 1),
        ("G1", cases(options.data / "stroma")[0], 3),
    ]
    for title, case, repeats in single:
        own, theirs = race(case, repeats)
        row(f"`match --homes auto`, {title}", own, "LogMap", theirs[0])
    tracks = {
        "G2-G7": cases(options.data / "stroma")[1:],
        "Conference": cases(options.data / "oaei/conference"),
        "MultiFarm": cases(options.data / "oaei/multifarm"),
        "other domains": cases(options.data / "tuning"),
    }
    for title, track in tracks.items():
        summary(f"`match --homes auto`, {title}", {case.name: race(case) for case in track})
    races = {
        case.name: [
            ours("match", *crosswalks.ontologies(case), "-o", options.work / "found.rdf"),
            logmap(options.logmap, crosswalks.as_owl(case, options.work), options.work)[1],
        ]
        for case in crosswalks.crosswalks(options.data)
    }
    summary("`match`, the crosswalks", races)
    for size in SIZES:
        cost = ours("match", *inputs.generated(size, options.work), "-o", options.work / "found.rdf")
        row(f"`match`, {size:,} generated classes a side", cost)


def mapping(options: Namespace) -> None:
    target, index = crosswalks.ontologies(options.data / "crosswalks/shopify-google")[0], options.work / "shop.relata"
    terms, result = inputs.terms(options.data, TERMS), options.work / "mapped.csv"
    lists = {count: inputs.listed(terms[:count], options.work / f"{count}.txt") for count in (5, TERMS // 4, TERMS)}
    names = inputs.listed(inputs.names(target), options.work / "names.txt")
    row(f"`map`, {TERMS // 4:,} terms", ours("map", lists[TERMS // 4], target, "--top=5", "-o", result))
    cost = ours("map", lists[TERMS], target, "--top=5", "-o", result)
    for dtype in ("float32", "bfloat16"):
        theirs = measured([sys.executable, PROJECT / "benches/top_five.py", lists[TERMS], names, dtype])[0]
        row(f"`map`, {TERMS:,} terms", cost, f"sentence-transformers, {dtype}", theirs)
    row("`index` of their target", ours("index", target, "-o", index))
    stored, plain = medians([lambda: ours("map", lists[5], index), lambda: ours("map", lists[5], target)], 5)
    row("`map`, five terms to that index", stored, "relata without it", plain[0])


def transformer(options: Namespace) -> None:
    (pairs, _), model = labelled_pairs(options.data, TYPED_PAIRS, options.work), options.work / "exported"
    relata("model", "export", "-o", model)
    peer("to_onnx", model)
    cost = ours("classify", "--pairs", pairs)
    others = {
        "ONNX Runtime, int8": peer("onnx_classify", model, pairs, "--threads", THREADS, "--batch-size=16")[0],
        "PyTorch, bfloat16": peer("torch_classify", model, pairs, "--threads", THREADS, "--dtype=bfloat16")[0],
    }
    for name, theirs in others.items():
        row(f"`classify`, {TYPED_PAIRS:,} pairs", cost, name, theirs)
    _, labelled = labelled_pairs(options.data, TRAINED_PAIRS, options.work)
    cost = ours("train", labelled, "--batch-size=64", "-o", options.work / "trained")
    whole, _ = peer("torch_train", model, labelled, "--threads", THREADS)
    row(f"`train`, {TRAINED_PAIRS:,} pairs", cost, "PyTorch, float32", whole)


def served(case: Path) -> float:
    """The seconds of one request to a server that has its model."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with subprocess.Popen(
        [RELATA, "serve", "--host=127.0.0.1", f"--port={port}"], stderr=subprocess.PIPE, text=True
    ) as server:
        assert server.stderr and any("loaded" in line for line in server.stderr)
        fields = [part for path in ontologies(case) for part in ("--form", f"{path.stem}=@{path}")]
        try:
            return measured(["curl", "--fail", "--noproxy", "*", *fields, f"http://127.0.0.1:{port}/match"])[0]
        finally:
            server.terminate()


def other_commands(options: Namespace) -> None:
    case = cases(options.data / "oaei/anatomy")[0]
    (source, target), reference = ontologies(case), case / "reference.rdf"
    row("Anatomy: `match --report`", ours("match", source, target, "--report", options.work / "page.html"))
    row("Anatomy: `match --fine-tune test-case`", ours("match", source, target, "--fine-tune=test-case"))
    row("Anatomy: one request to `serve`", (served(case), 0))
    row("Anatomy: `refine` of the reference", ours("refine", source, target, reference))
    row(
        "Anatomy: `evaluate` with closure",
        ours("evaluate", reference, reference, "--source", source, "--target", target),
    )


def speed(options: Namespace) -> None:
    print_header("Job", ["seconds", "peak MB", "peer", "its seconds", "relata is faster by"])
    for rows in (matching, mapping, other_commands, transformer):
        rows(options)


TABLES = [speed]
