"""Inputs that are made for timing."""

import gzip
import random
import re
import shutil
from pathlib import Path

import crosswalks
from common import PROJECT


def unpacked(case: Path, work: Path) -> Path:
    for packed, name in zip(sorted(case.glob("*.gz")), ("source.rdf", "target.rdf"), strict=True):
        with gzip.open(packed) as content, open(work / name, "wb") as file:
            shutil.copyfileobj(content, file)
    return work


def names(ontology: Path) -> list[str]:
    """The labels and synonyms in a crosswalk's Turtle that are plain and no longer than a product's name."""
    return re.findall(r'(?:[lL]abel|ynonym)>? "([^"\\<>{}#]{3,50})"', gzip.decompress(ontology.read_bytes()).decode())


def listed(lines: list[str], path: Path) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def terms(data: Path, count: int) -> list[str]:
    """Distinct English names from the crosswalks, none from those of shops."""
    cases = [
        case for case in crosswalks.crosswalks(data) if case.name not in {*crosswalks.NOT_ENGLISH, "shopify-google"}
    ]
    found = {name.lower(): name for case in cases for side in crosswalks.ontologies(case) for name in names(side)}
    return random.Random(1).sample(sorted(found.values()), count)


def generated(size: int, work: Path) -> list[Path]:
    """Two trees of names made of WordNet's words. Half of the names are the same, and a fifth differ by a word."""
    draw = random.Random(1)
    with gzip.open(PROJECT / "models/wordnet/nouns.txt.gz", "rt", encoding="utf-8") as lines:
        words = sorted(
            {word for line in lines if (word := line.split("\t")[0].split("|")[0][1:]).isalpha() and len(word) < 8}
        )
    first = [draw.sample(words, draw.randint(2, 3)) for _ in range(size)]
    second = [
        draw.choices([name, [draw.choice(words), *name[1:]], draw.sample(words, 2)], [5, 2, 3])[0] for name in first
    ]
    for side, names in (("a", first), ("b", second)):
        with open(work / f"{side}.ttl", "w", encoding="utf-8") as file:
            print(f"@prefix : <urn:{side}:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .", file=file)
            for number, name in enumerate(names):
                print(
                    f':c{number} rdfs:label "{" ".join(name)}" ; rdfs:subClassOf :c{max(number - 1, 0) // 8} .',
                    file=file,
                )
    return [work / "a.ttl", work / "b.ttl"]
