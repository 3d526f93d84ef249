"""Holds the quality already reached, and checks `relata evaluate` against an independent scorer.

Usage: quality.py DATA SCORER
"""

import ast
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

import crosswalks
import mapping
import whole_system
from common import cases, ontologies, read, relata, score
from relation_typing import PUBLISHED, confusion, filtering, micro_f1, ours

# A little under the figures reached, since vector instructions differ between CPUs.
FLOORS = {
    "left-out crosswalks, equivalence F1": 0.45,
    "left-out crosswalks, typed F1": 0.37,
    "the same crosswalks, built-in combiner, equivalence F1": 0.555,
    "the same crosswalks, built-in combiner, typed F1": 0.475,
    "left-out crosswalks, right target first": 0.49,
    "left-out crosswalks, right target in five": 0.76,
    "left-out crosswalks, gain from a confirmed fifth": 0.03,
    "G1-G7 exact F1": 0.54,
    "G1-G7 closure F1": 0.68,
    "Anatomy F1": 0.915,
    "Conference F1": 0.695,
    "Conference F1, all cells": 0.685,
    "MultiFarm F1": 0.56,
    "G1-G7, least lead over LogMap": -0.02,
    "typing": 0.886,
    "typing, isolated": 0.865,
    "typing, least lead over STROMA": 0.0,
    "random pairs dropped": 0.94,
    "true pairs kept": 0.92,
}
# Small crosswalks in two halves that share no family. A fit on one takes a few minutes.
HALVES = [["anzsic-isic", "naics-isic", "hba-mba"], ["fcl-cpc", "eunis-get", "eunis-annex1", "icd10cm-ccs"]]
LOGMAP = [0.596, 0.595, 0.126, 0.056, 0.232, 0.066, 0.227]


def matched(case: Path, scorer: Path, work: Path) -> dict[str, float]:
    alignment = work / "alignment.rdf"
    relata("match", *ontologies(case), "--homes=auto", "-o", alignment)
    scores = score(alignment, case)
    scores["equivalence"] = scores["by_relation"]["="]
    measures = {"exact": (), "equivalence": (), "closure": ontologies(case)}
    for measure, extra in measures.items():
        command = [sys.executable, str(scorer), measure, *map(str, (alignment, case / "reference.rdf", *extra))]
        theirs = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
        own = "P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}".format(**scores[measure])
        assert own == theirs, f"{case.name}, {measure}: relata says {own}, the scorer {theirs}"
    return {measure: scores[measure]["f1"] for measure in measures}


def independently(*arguments: object) -> dict[str, float]:
    command = [sys.executable, *map(str, arguments)]
    return dict(ast.literal_eval(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout))


def crosswalk_figures(found: str, case: Path, scorer: Path, work: Path) -> dict[str, float]:
    (work / "found.rdf").write_text(found, "utf-8")
    theirs = independently(scorer, "crosswalk", work / "found.rdf", case)
    own = crosswalks.scored(read(found), case)
    assert own == theirs, f"{case.name}: relata says {own}, the scorer {theirs}"
    return own


def ranking_figures(case: Path, folds: Path, scorer: Path, work: Path) -> list[float]:
    flags = ("--combiner", crosswalks.left_out_combiner(case, folds))
    (work / "mapped.csv").write_text(mapping.mapped(case, *flags), "utf-8")
    own = mapping.ranked(mapping.mapped(case, *flags), mapping.places(case))
    theirs = independently(scorer, "ranking", work / "mapped.csv", case)
    assert list(own.values()) == list(theirs.values()), f"{case.name}: the benchmark says {own}, the scorer {theirs}"
    return [own["first"], own["in five"], mapping.gain(case, *flags)]


def quick_crosswalks(data: Path, scorer: Path, work: Path) -> list[float]:
    """Each case by a fit on the other half, and then by the built-in combiner, which has seen it."""
    halves = [[data / "crosswalks" / name for name in half] for half in HALVES]
    quick, folds = [case for half in halves for case in half], work / "folds"
    shop = data / "training/shopify/categories.en.txt.gz"
    relata("corpus", f"paths={shop}", "--pairs=1", "--tasks=20", "-o", work / "corpus")
    folds.mkdir()
    for seen, unseen in (halves, halves[::-1]):
        combiner = relata("model", "fit", work / "corpus/tasks", *seen)
        for case in unseen:
            crosswalks.left_out_combiner(case, folds).write_text(combiner, "utf-8")
    left_out = [crosswalks.left_out(case, folds) for case in quick]
    built_in = [relata("match", *crosswalks.ontologies(case), "--homes=all") for case in quick]
    rankings = [ranking_figures(case, folds, scorer, work) for case in quick]
    matches = [
        figure
        for alignments in (left_out, built_in)
        for figure in crosswalks.means(
            crosswalk_figures(found, case, scorer, work) for found, case in zip(alignments, quick, strict=True)
        ).values()
    ]
    return [*matches, *map(mean, zip(*rankings, strict=True))]


def main(data: Path, scorer: Path, work: Path) -> None:
    stroma = cases(data / "stroma")
    matches = [matched(case, scorer, work) for case in stroma]
    typing, isolated = (micro_f1([confusion(how, case) for case in stroma]) for how in (ours(), ours("--isolated")))
    conference, multifarm = (whole_system.ours(data / "oaei" / track) for track in ("conference", "multifarm"))
    figures = [
        *quick_crosswalks(data, scorer, work),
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
