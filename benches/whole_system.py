"""Scores and times `relata match`, with LogMap in turn in the same run."""

import tempfile
from pathlib import Path

from common import (
    RELATA,
    cases,
    figure,
    logmap,
    measured,
    ontologies,
    parser,
    print_calibration,
    print_header,
    print_row,
    read,
    reference,
    relata,
    score,
    with_mean,
)

REPEATS = 3


def run(system: str | Path, case: Path, work: Path) -> tuple[Path, tuple[float, float]]:
    """`system` is LogMap's jar, or relata's flags."""
    if isinstance(system, Path):
        return logmap(system, case, work)
    alignment = work / "relata.rdf"
    return alignment, measured([RELATA, "match", *ontologies(case), "-o", alignment, *system.split()])


def main(data: Path, jar: Path | None, work: Path) -> None:
    systems: dict[str, str | Path] = {"relata": ""}
    if jar:
        systems["LogMap"] = jar

    stroma = cases(data / "stroma")
    print_header("", [*(case.name[:2].upper() for case in stroma), "mean"])
    for name, system in systems.items():
        results = [(score(path, case), cost) for case in stroma for path, cost in [run(system, case, work)]]
        for measure in ("exact", "closure"):
            print_row(f"{name}, {measure} F1", with_mean([scores[measure]["f1"] for scores, _ in results]))
        print_row(f"{name}, seconds", [*(f"{seconds:.1f}" for _, (seconds, _) in results), ""])

    systems["relata `--relations equivalence`"] = "--relations equivalence"
    anatomy = cases(data / "oaei/anatomy")[0]
    print_header("Anatomy, `=` cells", ["precision", "recall", "F1", "seconds", "peak MB"])
    for name, system in systems.items():
        runs = [run(system, anatomy, work) for _ in range(REPEATS)]
        equal = score(runs[0][0], anatomy)["by_relation"]["="]
        seconds, memory = sorted(cost for _, cost in runs)[REPEATS // 2]
        measures = [figure(equal[measure]) for measure in ("precision", "recall", "f1")]
        print_row(name, [*measures, f"{seconds:.1f}", f"{memory:.0f}"])

    found, true = relata("match", *ontologies(anatomy), "--relations=equivalence"), reference(anatomy)
    print_calibration([(float(measure), pair in true) for pair, measure in read(found, "measure").items()])


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(options.data, options.logmap, Path(folder))
