"""The quality of `relata synonyms`: the default method under each split, and all methods side by side."""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from common import RELATA, figure, print_header, print_row, relata

EMBEDDINGS = ["RESCAL", "TransE", "TransH", "TransD", "DistMult", "ComplEx", "HolE", "ANALOGY"]
SUPPORTS = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1]
SPLITS = {
    "by subject": [],
    "by triple": ["--split", "triple"],
    "by triple, halves share a third": ["--split", "triple", "--overlap", "0.2"],
    "by subject, 90 to 10": ["--share", "0.1"],
}
EVERY_KIND = "synonym,duplicate,inverse"
AP, AT_RECALL = "average precision", "P at recall 0.8"
TOP = ["--top", "100000"]

# A little under the figures in docs/synonyms.md.
FLOORS = {"FB15K by subject": 0.9, "FB15K by triple": 0.95, "DBpedia without names": 0.41, "DBpedia with names": 0.61}

Measures = dict[str, Any]


def inject(graph: Path, work: Path, flags: Sequence[str] = ()) -> tuple[Path, Path]:
    split, truth = work / "split.txt", work / "truth.txt"
    relata("synonyms", "inject", graph, "-o", split, "--truth", truth, *flags)
    return split, truth


def rank(graph: Path, ranking: Path, *flags: object) -> Path:
    relata("synonyms", graph, "-o", ranking, *TOP, *flags)
    return ranking


def judge(truth: Path, ranking: Path, kinds: str) -> Measures:
    return dict(json.loads(relata("synonyms", "evaluate", truth, ranking, "--kinds", kinds, "--json"))[0])


def cell(value: float | None) -> str:
    return "-" if value is None else figure(value)


def default_method(graphs: Path, work: Path) -> None:
    """Prints the default method's tables, and fails if a figure is under its floor."""
    reached = {}
    print_header("FB15K, split", ["`synonym` rows", "with `duplicate` rows", "all rows"])
    for title, flags in SPLITS.items():
        split, truth = inject(graphs / "fb15k.tsv.gz", work, flags)
        ranking = rank(split, work / "ranking.tsv", "--no-names")
        figures = [judge(truth, ranking, kinds)[AT_RECALL] for kinds in ("synonym", "synonym,duplicate", EVERY_KIND)]
        print_row(title, map(cell, figures))
        reached[f"FB15K {title}"] = figures[0] or 0
    columns = [AP, "P at 10", "P at 50", "P at 100", "P at 500"]
    print_header("DBpedia", columns)
    for title, flags in (("without names", ["--no-names"]), ("with names", [])):
        ranking = rank(graphs / "dbpedia.nt.gz", work / "ranking.tsv", *flags)
        measures = judge(graphs / "dbpedia-judged.tsv.gz", ranking, "synonym,duplicate")
        print_row(title, (cell(measures[column]) for column in columns))
        reached[f"DBpedia {title}"] = measures[AP]
    if short := [name for name, floor in FLOORS.items() if reached[name] < floor]:
        raise SystemExit(f"below the floor: {', '.join(short)}")


def train(graph: Path, model: str, vectors: Path, *flags: object) -> list[str]:
    """Returns the MRR, hits@1 and hits@10 if facts were held out."""
    command = [RELATA, "synonyms", graph, "--method", model, "--vectors", vectors, "--top", 0, *flags]
    log = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=True).stderr
    return re.findall(r"(?:MRR|hits@\d+) 0?([\d.]+)", log)


def side_by_side(
    name: str, graph: Path, truth: Path, columns: Sequence[str], work: Path, pictures: Path | None, *flags: object
) -> None:
    def cells(ranking: Path) -> list[str]:
        measures = judge(truth, ranking, EVERY_KIND)
        return [cell(measures[column]) for column in columns]

    print_header(name, [*columns, *(f"cosine: {column}" for column in columns), "MRR", "hits@1", "hits@10"])
    rankings = [rank(graph, work / "statistics.tsv", "--no-names"), work / "itemsets.tsv"]
    print_row("statistics", cells(rankings[0]))

    def itemsets(support: float) -> Path:
        return rank(graph, rankings[1], "--method", "itemsets", "--min-support", support)

    support = max(SUPPORTS, key=lambda support: judge(truth, itemsets(support), EVERY_KIND)["best F1"])
    print_row(f"itemsets, support {support}", cells(itemsets(support)))
    for model in EMBEDDINGS:
        vectors = work / f"{model}.vectors"
        prediction = train(graph, model, vectors, *flags)
        rankings.append(rank(graph, work / f"{model}.tsv", "--from-vectors", vectors))
        by_cosine = rank(graph, work / "cosine.tsv", "--from-vectors", vectors, "--distance", "cosine")
        print_row(model, [*cells(rankings[-1]), *cells(by_cosine), *prediction])
    if pictures:
        relata(
            "synonyms", "evaluate", truth, *rankings, "--kinds", EVERY_KIND, "--curve", pictures / "synonyms-curves.svg"
        )
        histogram = ["--histogram", "/film/film/genre", pictures / "synonyms-histogram.svg"]
        relata("synonyms", graph, "--from-vectors", work / "TransE.vectors", *histogram)


def all_methods(graphs: Path, work: Path, pictures: Path | None) -> None:
    side_by_side("FB15K", *inject(graphs / "fb15k.tsv.gz", work), [AP, AT_RECALL], work, pictures, "--hold-out", 1000)
    side_by_side("CoDEx-M", *inject(graphs / "codex-m.tsv.gz", work), [AP, AT_RECALL], work, None)
    side_by_side("DBpedia", graphs / "dbpedia.nt.gz", graphs / "dbpedia-judged.tsv.gz", [AP, "P at 50"], work, None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder; see docs/synonyms.md")
    parser.add_argument("--all-methods", action="store_true", help="train the eight embeddings on each graph too")
    parser.add_argument("--pictures", type=Path, help="with --all-methods, a folder to draw the FB15K pictures in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        default_method(options.data / "graphs", Path(folder))
        if options.all_methods:
            all_methods(options.data / "graphs", Path(folder), options.pictures)
