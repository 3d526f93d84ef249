"""On a machine with a GPU: checks that it agrees with the CPU, and times it beside PyTorch."""

import csv
import os
import sys
import tempfile
import time
from pathlib import Path

import crosswalks
import inputs
from common import PROJECT, cases, labelled_pairs, ontologies, parser, peer, print_header, print_row, read, relata

PAIRS = 300_000
TERMS = 1_000_000
COMPARED = 30_000
LEAST_AGREEMENT = 0.99


def timed(*arguments: object) -> tuple[str, float]:
    started = time.perf_counter()
    return relata(*arguments), time.perf_counter() - started


def agreement(first: list[str], second: list[str]) -> float:
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)


def check(device: str, pairs: Path, labelled: Path, work: Path) -> list[float]:
    def labels(*flags: str) -> list[str]:
        return [line.split("\t")[2] for line in relata("classify", "--pairs", pairs, *flags).splitlines()]

    def cells(*flags: str) -> set[object]:
        found = [read(relata("match", *ontologies(case), *flags)) for case in cases(PROJECT / "testcases")]
        return {cell for alignment in found for cell in alignment.items()}

    def trained(name: str, *flags: str) -> list[str]:
        relata("train", labelled, "--base=default", "--epochs=0.1", "--batch-size=64", "-o", work / name, *flags)
        return labels("--model", str(work / name), "--device", device, "--precision=f32")

    exact = ["--device=cpu", "--precision=f32"]
    on_cpu, tuned = labels(*exact), ["--fine-tune=test-case+"]
    shares = {
        "`classify`, f32": agreement(on_cpu, labels("--device", device, "--precision=f32")),
        "`classify`, half precision": agreement(on_cpu, labels("--device", device)),
        "`train`, f32, then `classify`": agreement(
            trained("cpu", *exact), trained("gpu", "--device", device, "--precision=f32")
        ),
    }
    print_header("Against the CPU in f32", ["the same"])
    for name, share in shares.items():
        print_row(name, [f"{share:.2%}"])
    for name, flags in (("`match`, half precision", []), ("`match --fine-tune`, half precision", tuned)):
        ours, theirs = cells("--device", device, *flags), cells(*exact, *flags)
        print_row(name, [f"{len(ours & theirs)} of {len(ours | theirs)} cells"])
    return list(shares.values())


def race(device: str, pairs: Path, labelled: Path, work: Path) -> None:
    relata("model", "export", "-o", work / "exported")
    torch = ["--device", {"metal": "mps"}.get(device, device), "--threads", os.cpu_count()]
    print_header(f"{PAIRS:,} pairs, seconds", ["relata", "PyTorch", "PyTorch without its start-up"])
    ours = timed("classify", "--pairs", pairs, "--device", device)[1]
    theirs = peer("torch_classify", work / "exported", pairs, *torch, "--dtype=float16", "--batch-size=2048")
    print_row("`classify --pairs`, f16", [f"{seconds:.1f}" for seconds in (ours, *theirs)])
    ours = timed("train", labelled, "--batch-size=1024", "--device", device, "-o", work / "trained")[1]
    theirs = peer("torch_train", work / "exported", labelled, *torch, "--dtype=bfloat16", "--batch-size=1024")
    print_row("`train`, bf16, batches of 1,024", [f"{seconds:.1f}" for seconds in (ours, *theirs)])


def mapping(device: str, data: Path, work: Path) -> float:
    """Times a long list against a stored index, and returns the share of a shorter one's first targets that agree."""
    target, names = crosswalks.ontologies(data / "crosswalks/shopify-google")[0], inputs.terms(data, TERMS // 10)
    short = inputs.listed(names[: COMPARED // 10], work / "short.txt")
    tables = (relata("map", short, target, "--top=1", "--precision=f32", "--device", it) for it in ("cpu", device))
    share = agreement(*([row["target_id"] for row in csv.DictReader(table.splitlines())] for table in tables))
    terms = inputs.listed([f"{name} {number}" for number in range(10) for name in names], work / "terms.txt")
    relata("index", target, "--device", device, "-o", work / "shop.relata")
    seconds = timed("map", terms, work / "shop.relata", "--device", device, "-o", work / "mapped.csv")[1]
    print(f"\n`map` of {TERMS:,} terms takes {seconds:.0f} s. In f32, {share:.2%} of the first targets are the CPU's.")
    return share


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--device", choices=["cuda", "metal"], default="cuda")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        agreements = check(options.device, *labelled_pairs(options.data, COMPARED, folder), folder)
        race(options.device, *labelled_pairs(options.data, PAIRS, folder), folder)
        agreements.append(mapping(options.device, options.data, folder))
    if min(agreements) < LEAST_AGREEMENT:
        sys.exit("the GPU does not agree with the CPU")
