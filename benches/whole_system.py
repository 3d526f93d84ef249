"""The tables of `relata match`, beside LogMap."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from common import (
    cases,
    figure,
    fitted,
    logmap,
    ontologies,
    print_calibration,
    print_header,
    print_row,
    read,
    reference,
    relata,
    score,
    with_mean,
)

Scores = dict[str, Any]
TRACKS = {"Anatomy": "oaei/anatomy", "Conference": "oaei/conference", "MultiFarm de-en": "oaei/multifarm"}
NO_CELLS = {"right": 0, "found": 0, "expected": 0}


def ours(track: Path, *flags: object) -> list[Scores]:
    return [case["scores"] for case in json.loads(relata("evaluate", track, "--json", *flags))["cases"]]


def both(track: Path, options: Namespace) -> dict[str, list[Scores]]:
    theirs = [score(logmap(options.logmap, case, options.work)[0], case) for case in cases(track)]
    return {"relata": ours(track), "LogMap": theirs}


def pooled(scores: list[Scores]) -> list[float]:
    """Micro precision, recall and F1."""
    right, found, expected = (sum(score[count] for score in scores) for count in NO_CELLS)
    return [right / max(found, 1), right / max(expected, 1), 2 * right / max(found + expected, 1)]


def equal_cells(scores: list[Scores]) -> list[float]:
    return pooled([case["by_relation"].get("=", NO_CELLS) for case in scores])


def all_cells(scores: list[Scores]) -> list[float]:
    return pooled([case["exact"] for case in scores])


def f1s(scores: list[Scores], measure: str) -> list[float]:
    return [case[measure]["f1"] for case in scores]


def stroma(options: Namespace) -> None:
    track = options.data / "stroma"
    print_header("F1", [*(case.name[:2].upper() for case in cases(track)), "mean"])
    systems = both(track, options)
    for measure in ("exact", "closure"):
        for name, scores in systems.items():
            print_row(f"{name}, {measure}", with_mean(f1s(scores, measure)))


def equivalence_tracks(options: Namespace) -> None:
    print_header("Micro averages", ["`=` precision", "`=` recall", "`=` F1", "F1 of all cells"])
    for track, folder in TRACKS.items():
        for name, scores in both(options.data / folder, options).items():
            print_row(f"{track}, {name}", map(figure, [*equal_cells(scores), all_cells(scores)[2]]))


def tuning_cases(options: Namespace) -> None:
    track = options.data / "tuning"
    print_header("Exact F1", [*(case.name.removeprefix("oaei2011-") for case in cases(track)), "mean"])
    for name, scores in both(track, options).items():
        print_row(name, with_mean(f1s(scores, "exact")))


def candidate_recall(options: Namespace) -> None:
    print_header("", ["reference pairs", "candidates", "recall", "after the pre-ranking", "recall"])
    for track, folder in {"": "stroma", **TRACKS}.items():
        rows = [line.split() for line in relata("model", "recall", options.data / folder).splitlines()[1:]]
        counts = {row[0][:2].upper(): [int(count) for count in row[1:]] for row in rows}
        if track:
            counts = {track: [sum(int(row[column]) for row in rows) for column in range(1, 6)]}
        for name, (expected, candidates, found, screened, kept) in counts.items():
            print_row(name, [expected, candidates, figure(found / expected), screened, figure(kept / expected)])


def ablation(options: Namespace) -> None:
    folder = fitted("ablations", options) / "ablations"
    english = [case for case in cases(options.data / "stroma") if case.name != "g1-web"]
    print_header("F1", ["G2-G7, exact", "G2-G7, closure", "Anatomy, `=`", "Conference, `=`"])
    without = {f"without {file.stem.replace('-', ' ')}": [f"--combiner={file}"] for file in folder.glob("*.json")}
    for title, flags in {"all evidence": [], **dict(sorted(without.items()))}.items():
        scores = [ours(case, *flags)[0] for case in english]
        tracks = [equal_cells(ours(options.data / TRACKS[track], *flags))[2] for track in ("Anatomy", "Conference")]
        print_row(
            title, [*(with_mean(f1s(scores, measure))[-1] for measure in ("exact", "closure")), *map(figure, tracks)]
        )


def match_confidence(options: Namespace) -> None:
    anatomy = cases(options.data / TRACKS["Anatomy"])[0]
    found, true = relata("match", *ontologies(anatomy), "--relations=equivalence"), reference(anatomy)
    print_calibration([(float(measure), pair in true) for pair, measure in read(found, "measure").items()])


TABLES = [stroma, equivalence_tracks, tuning_cases, candidate_recall, ablation, match_confidence]
