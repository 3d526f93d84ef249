"""The tables of real crosswalks. Each is matched with a combiner that was fitted without its family."""

import functools
import gzip
import json
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean

from common import (
    PROJECT,
    Cells,
    figure,
    fitted,
    logmap,
    print_calibration,
    print_header,
    print_row,
    read,
    relata,
    write,
)

NOT_ENGLISH = {"circana-coicop", "genres-iaml-rameau", "instruments-rameau-diabolo", "oeh-resource-types"}
# With those, the cases outside the core: the largest, and two versions of one classification.
NOT_CORE = {*NOT_ENGLISH, "eunis-2021-2012", "hs-sitc", "ordo-icd10cm", "ordo-ncit", "shopify-google"}
MEASURES = ["equivalence", "typed"]
# LogMap reads OWL's terms only.
AS_OWL = {
    "skos:Concept": "<http://www.w3.org/2002/07/owl#Class>",
    "skos:broader": "<http://www.w3.org/2000/01/rdf-schema#subClassOf>",
    "skos:prefLabel": "<http://www.w3.org/2000/01/rdf-schema#label>",
}

Figures = dict[str, float]


def crosswalks(data: Path) -> list[Path]:
    return sorted(description.parent for description in (data / "crosswalks").glob("*/case.json"))


def core(data: Path) -> list[Path]:
    return [case for case in crosswalks(data) if case.name not in NOT_CORE]


def ontologies(case: Path) -> list[Path]:
    return [case / "source.ttl.gz", case / "target.ttl.gz"]


def description(case: Path) -> dict[str, object]:
    return dict(json.loads((case / "case.json").read_text("utf-8")))


def reference(case: Path) -> Cells:
    return read(gzip.decompress((case / "reference.rdf.gz").read_bytes()).decode())


def folds_of(model: str, options: Namespace) -> Path:
    return fitted(f"{model}-combiner", options) / "folds"


def left_out_combiner(case: Path, folds: Path) -> Path:
    return folds / f"{description(case)['family']}.json"


@functools.cache
def left_out(case: Path, folds: Path, *flags: str) -> str:
    """relata's alignment, by the combiner in `folds` that has not seen the case's family."""
    return relata("match", *ontologies(case), "--homes=all", "--combiner", left_out_combiner(case, folds), *flags)


def ours(case: Path, options: Namespace) -> str:
    model = "multilingual" if case.name in NOT_ENGLISH else "english"
    return left_out(case, folds_of(model, options), f"--model={model}")


def scored(cells: Cells, case: Path) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        report = relata("evaluate", write(cells, Path(folder, "found.rdf")), case / "reference.rdf.gz", "--json")
    return {measure: score["f1"] for measure, score in json.loads(report)["crosswalk"].items() if score}


def means(figures: Iterable[Figures], measures: Iterable[str] = MEASURES) -> Figures:
    figures = list(figures)
    return {measure: mean(case[measure] for case in figures if measure in case) for measure in measures}


def as_owl(case: Path, work: Path) -> Path:
    """Writes the two sides to `work` as LogMap reads them."""
    for side, path in zip(("source", "target"), ontologies(case), strict=True):
        turtle = gzip.decompress(path.read_bytes()).decode()
        for term, replacement in AS_OWL.items():
            turtle = turtle.replace(f" {term} ", f" {replacement} ")
        (work / f"{side}.rdf").write_text(turtle, "utf-8")
    return work


def by_logmap(case: Path, options: Namespace) -> Cells:
    return read(logmap(options.logmap, as_owl(case, options.work), options.work)[0].read_text("utf-8"))


def by_nearest_name(case: Path) -> Cells:
    command = [sys.executable, PROJECT / "benches/nearest_name.py", *ontologies(case)]
    lines = subprocess.run([str(part) for part in command], stdout=subprocess.PIPE, text=True, check=True).stdout
    return {(source, target): relation for source, relation, target in map(str.split, lines.splitlines())}


def crosswalk_peers(options: Namespace) -> None:
    cases = core(options.data)
    systems: dict[str, Callable[[Path], Cells]] = {
        "relata": lambda case: read(ours(case, options)),
        "nearest name": by_nearest_name,
        "LogMap": lambda case: by_logmap(case, options),
    }
    print_header(f"Mean of {len(cases)} core crosswalks", [f"{measure} F1" for measure in MEASURES])
    for name, system in systems.items():
        print_row(name, map(figure, means(scored(system(case), case) for case in cases).values()))


def crosswalk_cases(options: Namespace) -> None:
    print_header("Crosswalk", ["family", "core", *(f"{measure} F1" for measure in MEASURES)])
    for case in sorted(
        crosswalks(options.data), key=lambda case: (case.name in NOT_CORE, str(description(case)["family"]))
    ):
        figures = scored(read(ours(case, options)), case)
        cells = [figure(figures[measure]) if measure in figures else "" for measure in MEASURES]
        print_row(case.name, [description(case)["family"], "" if case.name in NOT_CORE else "yes", *cells])


def crosswalk_confidence(options: Namespace) -> None:
    answers = []
    for case in filter(lambda case: description(case)["complete"], crosswalks(options.data)):
        found, true = ours(case, options), reference(case)
        placed = {
            "<": {source for (source, _), relation in true.items() if relation in ("=", "<")},
            ">": {target for (_, target), relation in true.items() if relation in ("=", ">")},
        }
        for (pair, relation), measure in zip(read(found).items(), read(found, "measure").values(), strict=True):
            if true.get(pair) != "~" and (relation == "=" or pair[relation == ">"] in placed.get(relation, ())):
                answers.append((float(measure), true.get(pair) == relation))
    print_calibration(answers)


TABLES = [crosswalk_peers, crosswalk_cases, crosswalk_confidence]
