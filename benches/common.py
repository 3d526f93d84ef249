"""What the benchmarks share: running relata and LogMap, and reading and writing alignments."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

PROJECT = Path(__file__).resolve().parent.parent
RELATA = os.environ.get("RELATA", PROJECT / "target/release/relata")
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"

Pair = tuple[str, str]
Cells = dict[Pair, str]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the data folder; see docs/evaluation.md")
    return arguments


def relata(*arguments: object) -> str:
    command = [str(argument) for argument in (RELATA, "--quiet", *arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def fitted(what: str, options: argparse.Namespace) -> Path:
    """The folder that `models/rebuild` fills with combiners. It runs only once."""
    folder = Path(options.fits, what)
    if not folder.exists():
        steps = [PROJECT / "models/rebuild", what, options.data, options.wordnet, folder]
        subprocess.run([str(step) for step in steps], check=True)
    return folder


def cases(track: Path) -> list[Path]:
    return sorted(reference.parent for reference in track.glob("*/reference.rdf"))


def ontologies(case: Path) -> tuple[Path, Path]:
    return case / "source.rdf", case / "target.rdf"


def read(xml: str, field: str = "relation") -> Cells:
    cells = {}
    for cell in ElementTree.fromstring(xml).iterfind(".//{*}Cell"):
        source, target = (cell.findall("{*}entity" + side)[0].attrib[f"{{{RDF}}}resource"] for side in "12")
        cells[source, target] = cell.findtext("{*}" + field, "=").strip()
    return cells


def reference(case: Path) -> Cells:
    return read((case / "reference.rdf").read_text("utf-8"))


def write(cells: Cells, path: Path) -> Path:
    body = "".join(
        f"<map><Cell><entity1 rdf:resource={quoteattr(source)}/><entity2 rdf:resource={quoteattr(target)}/>"
        f"<relation>{escape(relation)}</relation></Cell></map>\n"
        for (source, target), relation in cells.items()
    )
    path.write_text(f'<rdf:RDF xmlns:rdf="{RDF}"><Alignment>\n{body}</Alignment></rdf:RDF>', "utf-8")
    return path


def score(alignment: Path, case: Path) -> dict[str, Any]:
    source, target = ontologies(case)
    report = relata("evaluate", alignment, case / "reference.rdf", "--source", source, "--target", target, "--json")
    return dict(json.loads(report))


def measured(command: Sequence[object], folder: Path | None = None) -> tuple[float, float]:
    """The wall time in seconds and the peak memory in MB of a whole process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [str(part) for part in command], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, process.args)
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def logmap(jar: Path, case: Path, work: Path) -> tuple[Path, tuple[float, float]]:
    """LogMap's alignment and its cost. It gets no network, since it would call online services."""
    java = ["unshare", "--net", "--map-root-user", "java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-jar"]
    urls = [path.resolve().as_uri() for path in ontologies(case)]
    # It writes a log where it runs.
    cost = measured([*java, jar.resolve(), "MATCHER", *urls, f"{work}/", "false"], work)
    # It leaves the `&` in IRIs unescaped.
    alignment = work / "logmap2_mappings.rdf"
    alignment.write_text(re.sub(r"&(?!\w+;)", "&amp;", alignment.read_text("utf-8")), "utf-8")
    return alignment, cost


def labelled_pairs(data: Path, count: int, work: Path) -> tuple[Path, Path]:
    """Files of distinct pairs of product and disease names: without and with their relations."""
    corpus, training = work / f"corpus-{count}", data / "training"
    sources = [
        f"paths={training}/shopify/categories.en.txt.gz",
        f"obo={training}/disease-ontology/doid-2016-03-04.obo.gz",
    ]
    relata("corpus", *sources, "--pairs", 2 * count, "-o", corpus)
    rows = [line.split("\t") for line in (corpus / "training.tsv").read_text("utf-8").splitlines()]
    # relata would answer a pair and its mirror with one pass.
    distinct = list({frozenset(row[:2]): row for row in rows}.values())[:count]
    assert len(distinct) == count
    for name, columns in (("pairs.tsv", 2), ("labelled.tsv", 3)):
        (corpus / name).write_text("".join("\t".join(row[:columns]) + "\n" for row in distinct), "utf-8")
    return corpus / "pairs.tsv", corpus / "labelled.tsv"


def peer(*arguments: object) -> tuple[float, float]:
    """The seconds that a job of peers.py takes: as a whole process, and without its start-up."""
    started = time.perf_counter()
    command = [str(part) for part in (sys.executable, PROJECT / "benches/peers.py", *arguments)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return time.perf_counter() - started, float(printed.split()[-1])


def figure(value: float) -> str:
    return f"{value:.3f}".removeprefix("0").replace("-0.", "-.")


def with_mean(values: Sequence[float]) -> list[str]:
    return [figure(value) for value in (*values, sum(values) / len(values))]


def print_row(title: str, cells: Iterable[object]) -> None:
    print("|", " | ".join(str(cell) for cell in (title, *cells)), "|", flush=True)


def print_header(title: str, columns: Sequence[str]) -> None:
    print()
    print_row(title, columns)
    print("|---" + "|--:" * len(columns) + "|")


def print_calibration(answers: Sequence[tuple[float, bool]]) -> None:
    """Each answer is a confidence, and whether it was right."""
    print_header("Confidence", ["answers", "mean confidence", "share right"])
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        band = [answer for answer in answers if low < answer[0] <= high]
        if band:
            print_row(
                f"{low} to {high}", [len(band), *(figure(sum(part) / len(band)) for part in zip(*band, strict=True))]
            )
