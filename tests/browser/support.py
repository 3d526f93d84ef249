"""Runs the program, and reads its output with other people's libraries."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from playwright.sync_api import Page
from sssom.parsers import parse_sssom_table
from sssom.validators import validate

CASES = Path(__file__).parents[2] / "testcases"
TRANSPORT = [CASES / "transport" / f"{name}.rdf" for name in ("source", "target", "reference")]
SHOP = [CASES / "shop" / name for name in ("shop.xlsx", "catalogue.txt")]
PREFIXES = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def relata(*arguments: str | Path) -> str:
    done = subprocess.run([os.environ["RELATA"], *arguments], check=False, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def press(page: Page, keys: str) -> None:
    for key in keys.split():
        page.keyboard.press(key)


def save(page: Page, path: Path) -> Path:
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(path)
    return path


def write_turtle(path: Path, statements: Iterable[str]) -> Path:
    path.write_text(PREFIXES + "\n".join(statements))
    return path


def write_alignment(path: Path, cells: Iterable[tuple[str, str, str, float]]) -> Path:
    text = "".join(
        f"<Cell><entity1 resource={quoteattr(source)}/><entity2 resource={quoteattr(target)}/>"
        f"<relation>{escape(relation)}</relation><measure>{measure}</measure></Cell>"
        for source, relation, target, measure in cells
    )
    path.write_text(f"<Alignment>{text}</Alignment>")
    return path


def valid_mappings(path: Path) -> list[dict[str, str]]:
    """The rows of a file that the sssom package finds valid, with whole IRIs for the subject and the object."""
    mappings = parse_sssom_table(path)
    validate(mappings, fail_on_error=True)
    rows = [{str(column): str(value) for column, value in row.items()} for row in mappings.df.to_dict("records")]
    # The package drops a malformed row with no more than a warning.
    assert len(rows) == sum(not line.startswith("#") for line in path.read_text().splitlines()) - 1
    for row in rows:
        for column in ("subject_id", "object_id"):
            row[column] = mappings.converter.expand(row[column], strict=True)
    return rows
