"""The tables of speed. relata and each peer run in turn, as whole processes."""

import gzip
import os
import random
import shutil
import socket
import subprocess
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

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


def exported(options: Namespace) -> Path:
    relata("model", "export", "-o", options.work / "exported")
    return Path(options.work / "exported")


def typing_speed(options: Namespace) -> None:
    (pairs, _), model = labelled_pairs(options.data, TYPED_PAIRS, options.work), exported(options)
    peer("to_onnx", model)
    answers = {name: options.work / f"{name}.tsv" for name in ("int8", "f32", "whole")}
    seconds = ours("classify", "--pairs", pairs, "-o", answers["int8"])[0]
    others = {
        "ONNX Runtime, int8": peer("onnx_classify", model, pairs, "--threads", THREADS, "--batch-size=16")[0],
        "PyTorch, bf16": peer("torch_classify", model, pairs, "--threads", THREADS, "--dtype=bfloat16")[0],
        "relata without its early exits": ours("classify", "--pairs", pairs, "--model", model, "-o", answers["whole"])[
            0
        ],
        "relata, f32": ours("classify", "--pairs", pairs, "--precision=f32", "-o", answers["f32"])[0],
    }
    print_header(f"`classify --pairs`, {TYPED_PAIRS:,} pairs", ["seconds", "relata is faster by"])
    print_row("relata", [f"{seconds:.1f}", ""])
    for name, theirs in others.items():
        print_row(name, [f"{theirs:.1f}", f"{theirs / seconds:.2f}x"])
    labels = {
        name: [line.split("\t")[2] for line in path.read_text("utf-8").splitlines()] for name, path in answers.items()
    }
    exact, whole = (sum(map(str.__eq__, labels["int8"], labels[name])) / TYPED_PAIRS for name in ("f32", "whole"))
    print(f"\nint8 gives the same relation as f32 for {exact:.2%} of these pairs, and as all layers for {whole:.2%}.")


def training_speed(options: Namespace) -> None:
    _, labelled = labelled_pairs(options.data, TRAINED_PAIRS, options.work)
    seconds = ours("train", labelled, "--batch-size=64", "-o", options.work / "trained")[0]
    whole, working = peer("torch_train", exported(options), labelled, "--threads", THREADS)
    print_header(f"`train`, {TRAINED_PAIRS:,} pairs", ["seconds", "relata is faster by"])
    print_row("relata", [f"{seconds:.1f}", ""])
    for name, theirs in (("PyTorch, f32", whole), ("PyTorch without its start-up", working)):
        print_row(name, [f"{theirs:.1f}", f"{theirs / seconds:.2f}x"])


def unpacked(case: Path, work: Path) -> Path:
    for packed, name in zip(sorted(case.glob("*.gz")), ("source.rdf", "target.rdf"), strict=True):
        with gzip.open(packed) as content, open(work / name, "wb") as file:
            shutil.copyfileobj(content, file)
    return work


def matching_speed(options: Namespace) -> None:
    def race(title: str, case: Path, repeats: int, *variants: str) -> None:
        def run(flags: str) -> Callable[[], Cost]:
            return lambda: ours("match", *ontologies(case), "-o", options.work / "found.rdf", flags or "--homes=auto")

        theirs, *own = medians(
            [lambda: logmap(options.logmap, case, options.work)[1], *map(run, ("", *variants))], repeats
        )
        for flags, (seconds, memory) in zip(("", *variants), own, strict=True):
            cells = [
                f"{seconds:.2f}",
                f"{memory:.0f}",
                f"{theirs[0]:.1f}",
                f"{theirs[1]:.0f}",
                f"{theirs[0] / seconds:.1f}x",
            ]
            print_row(f"{title}, `{flags}`" if flags else title, cells)

    print_header("`match --homes auto`", ["seconds", "peak MB", "LogMap's seconds", "its MB", "relata is faster by"])
    race("Anatomy", cases(options.data / "oaei/anatomy")[0], 3, "--homes=new")
    conference = cases(options.data / "oaei/conference")
    for case in (conference[0], conference[len(conference) // 2], conference[-1]):
        race(f"Conference {case.name}", case, 3)
    race("MultiFarm, its first case", cases(options.data / "oaei/multifarm")[0], 1)
    for case in cases(options.data / "stroma"):
        race(case.name[:2].upper(), case, 1)
    race("HeLiS-FoodOn", unpacked(options.data / "scale/helis-foodon", options.work), 1)


def generated(size: int, work: Path) -> list[Path]:
    """Two trees of names made of WordNet's words. Half of the names are the same, and a fifth differ by a word."""
    draw = random.Random(1)
    with gzip.open(PROJECT / "models/wordnet/nouns.txt.gz", "rt", encoding="utf-8") as lines:
        words = sorted(
            {word for line in lines if (word := line.split("\t")[0].split("|")[0][1:]).isalpha() and len(word) < 8}
        )
    first = [draw.sample(words, draw.randint(2, 3)) for _ in range(size)]
    second = [
        draw.choices([name, [draw.choice(words), *name[1:]], draw.sample(words, 2)], [5, 2, 3])[0] for name in first
    ]
    for side, names in (("a", first), ("b", second)):
        with open(work / f"{side}.ttl", "w", encoding="utf-8") as file:
            print(f"@prefix : <urn:{side}:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .", file=file)
            for number, name in enumerate(names):
                print(
                    f':c{number} rdfs:label "{" ".join(name)}" ; rdfs:subClassOf :c{max(number - 1, 0) // 8} .',
                    file=file,
                )
    return [work / "a.ttl", work / "b.ttl"]


def scaling(options: Namespace) -> None:
    print_header("`match`, classes on each side", ["seconds", "peak MB"])
    costs = [ours("match", *generated(size, options.work), "-o", options.work / "found.rdf") for size in SIZES]
    for size, (seconds, memory) in zip(SIZES, costs, strict=True):
        print_row(f"{size:,}", [f"{seconds:.1f}", f"{memory:.0f}"])
    print_row("growth", [f"{large / small:.1f}x" for small, large in zip(*costs, strict=True)])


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
    small, large = PROJECT / "testcases/instruments", cases(options.data / "oaei/anatomy")[0]

    def evaluate(case: Path) -> Cost:
        source, target = ontologies(case)
        return ours("evaluate", case / "reference.rdf", case / "reference.rdf", "--source", source, "--target", target)

    commands: dict[str, Callable[[Path], Cost]] = {
        "`match`": lambda case: ours("match", *ontologies(case)),
        "`match --report`": lambda case: ours("match", *ontologies(case), "--report", options.work / "page.html"),
        "`match --fine-tune test-case`": lambda case: ours("match", *ontologies(case), "--fine-tune=test-case"),
        "`serve`, one request": lambda case: (served(case), 0),
        "`refine` of the reference": lambda case: ours("refine", *ontologies(case), case / "reference.rdf"),
        "`evaluate`, with closure": evaluate,
    }
    print_header("Seconds", ["`testcases/instruments`", "Anatomy"])
    for name, run in commands.items():
        print_row(name, [f"{run(case)[0]:.2f}" for case in (small, large)])


TABLES = [typing_speed, training_speed, matching_speed, scaling, other_commands]
