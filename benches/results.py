"""Rebuilds the tables of docs/results.md: all of them, or those that are named."""

import argparse
import contextlib
import io
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

import crosswalks
import mapping
import relation_typing
import speed
import whole_system
from common import PROJECT, parser

PAGE = PROJECT / "docs/results.md"
TABLES: dict[str, Callable[[argparse.Namespace], None]] = {
    table.__name__: table
    for module in (crosswalks, mapping, whole_system, relation_typing, speed)
    for table in module.TABLES
}


def rebuild(name: str, options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as printed:
        options.work = Path(folder)
        TABLES[name](options)
    table = printed.getvalue().strip()
    print(f"{name}\n{table}\n", flush=True)
    block = re.compile(f"(?<=<!-- {name} -->\n).*?<!-- end -->", re.DOTALL)
    page, count = block.subn(lambda _: f"\n{table}\n\n<!-- end -->", PAGE.read_text("utf-8"))
    assert count == 1, f"{PAGE} has no place for {name}"
    PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="*", help=", ".join(TABLES))
    arguments.add_argument("--logmap", type=Path, required=True, help="LogMap's jar, with its libraries beside it")
    arguments.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    arguments.add_argument("--paper-model", type=Path, default=PROJECT / "target/paper-model", help="trained if absent")
    arguments.add_argument("--fits", type=Path, default=PROJECT / "target/fits", help="combiners; fitted if absent")
    chosen = arguments.parse_intermixed_args()
    for table in chosen.tables or TABLES:
        rebuild(table, chosen)
