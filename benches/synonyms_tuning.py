"""Fits the weights of the default method of `relata synonyms` to the judged DBpedia pairs, and cross-validates them.

Needs numpy.
"""

import argparse
import csv
import gzip
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common import figure, print_header, print_row, relata

Array = NDArray[np.float64]

SIGNALS = ["same_objects", "object_kinds", "subject_kinds", "chain", "clash", "crowding", "name"]
RIDGE = 0.05
FOLDS = 5
REPEATS = 10


def fit(signals: Array, truth: Array) -> Array:
    """A logistic regression, by Newton's method. The first column is the bias's."""
    weights = np.zeros(signals.shape[1])
    ridge = np.diag([0.0] + [RIDGE] * (len(weights) - 1))
    for _ in range(15):
        chance = 1 / (1 + np.exp(-signals @ weights))
        curvature = (signals.T * chance * (1 - chance)) @ signals + ridge
        weights -= np.linalg.solve(curvature, signals.T @ (chance - truth) + ridge @ weights)
    return weights


def average_precision(scores: Array, truth: Array, synonyms: int) -> float:
    ranked = truth[np.argsort(-scores)]
    return float((ranked.cumsum() / np.arange(1, len(ranked) + 1)) @ ranked / synonyms)


def main(graphs: Path) -> None:
    with gzip.open(graphs / "dbpedia-judged.tsv.gz", "rt", encoding="utf-8") as file:
        judged = {frozenset(row[:2]): row[2] == "1" for row in list(csv.reader(file, delimiter="\t"))[1:]}
    synonyms = [pair for pair, verdict in judged.items() if verdict]
    # The pairs of one set of synonyms stay in one fold, or each would give the others away.
    family = {iri: iri for pair in judged for iri in pair}
    for _ in synonyms:
        for pair in synonyms:
            family.update(dict.fromkeys(pair, min(family[iri] for iri in pair)))
    leaders = sorted(set(family.values()))

    table = csv.DictReader(
        relata("synonyms", graphs / "dbpedia.nt.gz", "--top", 10**7).splitlines(),
        delimiter="\t",
        quoting=csv.QUOTE_NONE,
    )
    rows = [row for row in table if row["kind"] != "inverse" and frozenset((row["first"], row["second"])) in judged]
    truth = np.array([judged[frozenset((row["first"], row["second"]))] for row in rows], float)
    families = [leaders.index(family[row["first"]]) for row in rows]

    print_header("Weights", ["bias", *SIGNALS, "fitted AP", "cross-validated AP"])
    for title, columns in (("without names", SIGNALS[:-1]), ("with names", SIGNALS)):
        signals = np.array([[1, *(float(row[column] or 0) for column in columns)] for row in rows])
        held_out = []
        for seed in range(REPEATS):
            folds = np.random.default_rng(seed).integers(FOLDS, size=len(leaders))[families]
            scores = np.zeros(len(rows))
            for fold in range(FOLDS):
                scores[folds == fold] = signals[folds == fold] @ fit(signals[folds != fold], truth[folds != fold])
            held_out.append(average_precision(scores, truth, len(synonyms)))
        weights = fit(signals, truth)
        cells = [f"{weight:.1f}" for weight in weights] + [""] * (len(SIGNALS) - len(columns))
        fitted = average_precision(signals @ weights, truth, len(synonyms))
        print_row(title, [*cells, figure(fitted), figure(float(np.mean(held_out)))])


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the data folder; see docs/synonyms.md")
    main(arguments.parse_args().data / "graphs")
