"""Holds the quality already reached, and checks `relata evaluate` against an independent scorer.

Usage: quality.py DATA SCORER
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

import whole_system
from common import cases, ontologies, relata, score
from relation_typing import PUBLISHED, confusion, filtering, micro_f1, ours

# A little under the figures in docs/results.md, since vector instructions differ between CPUs.
FLOORS = {
    "G1-G7 exact F1": 0.525,
    "G1-G7 closure F1": 0.66,
    "Anatomy F1": 0.9,
    "Conference F1": 0.68,
    "Conference F1, all cells": 0.67,
    "MultiFarm F1": 0.45,
    "G1-G7, least lead over LogMap": -0.02,
    "typing": 0.882,
    "typing, isolated": 0.865,
    "typing, least lead over STROMA": 0.0,
    "random pairs dropped": 0.945,
    "true pairs kept": 0.9,
}
LOGMAP = [0.596, 0.595, 0.126, 0.056, 0.232, 0.066, 0.227]


def matched(case: Path, scorer: Path, work: Path) -> dict[str, float]:
    alignment = work / "alignment.rdf"
    relata("match", *ontologies(case), "-o", alignment)
    scores = score(alignment, case)
    scores["equivalence"] = scores["by_relation"]["="]
    measures = {"exact": (), "equivalence": (), "closure": ontologies(case)}
    for measure, extra in measures.items():
        command = [sys.executable, str(scorer), measure, *map(str, (alignment, case / "reference.rdf", *extra))]
        theirs = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
        own = "P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}".format(**scores[measure])
        assert own == theirs, f"{case.name}, {measure}: relata says {own}, the scorer {theirs}"
    return {measure: scores[measure]["f1"] for measure in measures}


def main(data: Path, scorer: Path, work: Path) -> None:
    stroma = cases(data / "stroma")
    matches = [matched(case, scorer, work) for case in stroma]
    typing, isolated = (micro_f1([confusion(how, case) for case in stroma]) for how in (ours(), ours("--isolated")))
    conference, multifarm = (whole_system.ours(data / "oaei" / track) for track in ("conference", "multifarm"))
    figures = [
        mean(scores["exact"] for scores in matches),
        mean(scores["closure"] for scores in matches),
        matched(cases(data / "oaei/anatomy")[0], scorer, work)["equivalence"],
        whole_system.equal_cells(conference)[2],
        whole_system.all_cells(conference)[2],
        whole_system.equal_cells(multifarm)[2],
        min(scores["exact"] - theirs for scores, theirs in zip(matches, LOGMAP, strict=True)),
        mean(typing),
        mean(isolated),
        min(own - theirs for own, theirs in zip(typing, PUBLISHED["STROMA (published)"], strict=True)),
        *map(mean, filtering(stroma)),
    ]
    reached = dict(zip(FLOORS, figures, strict=True))
    for name, value in reached.items():
        print(f"{name}: {value:.3f} (floor {FLOORS[name]})")
    if short := [name for name, value in reached.items() if value < FLOORS[name]]:
        sys.exit(f"below the floor: {', '.join(short)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
