"""The tables of `map` on real crosswalks. Each is mapped with a combiner that was fitted without its family."""

import csv
import functools
import io
import random
import tempfile
from argparse import Namespace
from collections import defaultdict
from pathlib import Path
from statistics import mean

from common import figure, print_header, print_row, relata, write
from crosswalks import Figures, core, folds_of, left_out_combiner, means, ontologies, reference

MEASURES = ["first", "in five", "sure", "sure and right"]
CONFIRMED_SHARE = 0.2
# Fewer sure rows, or fewer subsumptions, say too little.
FEWEST = 20

Rows = dict[str, list[dict[str, str]]]


def places(case: Path) -> dict[str, set[str]]:
    """The equal and broader targets of each source that has any."""
    found = defaultdict(set)
    for (source, target), relation in sorted(reference(case).items()):
        if relation in ("=", "<"):
            found[source].add(target)
    return found


@functools.cache
def mapped(case: Path, *flags: object) -> str:
    return relata("map", *ontologies(case), "--top=5", *flags)


def ranked(table: str, right: dict[str, set[str]]) -> Figures:
    rows: Rows = defaultdict(list)
    for row in csv.DictReader(io.StringIO(table)):
        rows[row["source_id"]].append(row)

    def share(sources: list[str], depth: int) -> float:
        return mean(any(row["target_id"] in right[source] for row in rows[source][:depth]) for source in sources)

    sure = [source for source in right if rows[source] and rows[source][0]["verdict"] == "sure"]
    figures = [share(list(right), 1), share(list(right), 5), len(sure) / len(right)]
    return dict(zip(MEASURES, figures + ([share(sure, 1)] if len(sure) >= FEWEST else []), strict=False))


def gain(case: Path, *flags: object) -> float:
    """How much more often the other sources get a right target first, once a random fifth is confirmed."""
    right = places(case)
    confirmed = set(random.Random(1).sample(list(right), round(CONFIRMED_SHARE * len(right))))
    rest = {source: targets for source, targets in right.items() if source not in confirmed}
    cells = {pair: relation for pair, relation in reference(case).items() if pair[0] in confirmed}
    with tempfile.TemporaryDirectory() as folder:
        given = write(cells, Path(folder, "given.rdf"))
        after = mapped(case, *flags, "--input-alignment", given)
    return ranked(after, rest)["first"] - ranked(mapped(case, *flags), rest)["first"]


def mapping_cases(options: Namespace) -> None:
    columns, everything = [*MEASURES, "gain"], []
    print_header("Crosswalk", columns)
    for case in core(options.data):
        flags = ("--combiner", left_out_combiner(case, folds_of("english", options)))
        figures = ranked(mapped(case, *flags), places(case))
        if sum(relation in ("<", ">") for relation in reference(case).values()) >= FEWEST:
            figures["gain"] = gain(case, *flags)
        everything.append(figures)
        print_row(case.name, [figure(figures[column]) if column in figures else "" for column in columns])
    print_row("mean", map(figure, means(everything, columns).values()))


TABLES = [mapping_cases]
