"""The review page's row for each source, in Chromium."""

import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect
from support import SHOP, TRANSPORT, press, relata, save, valid_mappings, write_turtle


@pytest.fixture(scope="session")
def shop(tmp_path_factory: pytest.TempPathFactory) -> str:
    path = tmp_path_factory.mktemp("shop") / "review.html"
    relata("map", *SHOP, "--report", path)
    return path.as_uri()


def select(page: Page, name: str) -> None:
    page.locator("#source-list .row > :first-child bdi").get_by_text(name, exact=True).click()
    expect(page.locator("#choices h2")).to_have_text(name)


def find(page: Page, query: str) -> None:
    press(page, "Escape f")
    page.keyboard.type(query)


def test_doubtful_rows_come_first_and_a_row_shows_both_sides(page: Page, shop: str) -> None:
    page.goto(shop)
    expect(page.locator("#sources-shown")).to_have_text("21 of 21 rows shown")
    verdicts = page.locator("#source-list .verdict").all_text_contents()
    assert verdicts == sorted(verdicts, key=["check", "none", "sure"].index) and verdicts[0] == "check"
    page.fill("#search", "mowers")
    expect(page.locator("#choices .definition")).to_have_text("Petrol and electric")
    expect(page.locator("#choices .candidate")).to_have_count(3)
    expect(page.locator("#marked .path")).to_have_text("Garden › Garden Tools › Lawn Mowers")
    expect(page.locator("#marked .names")).to_have_text("Closest names: Mowers and Lawn Mowers")
    assert not any(character.isdigit() for character in page.locator("#marked .evidence").inner_text())


def test_choosing_finding_and_nothing_fits_bind_the_next_mapping(page: Page, shop: str, tmp_path: Path) -> None:
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto(shop)
    select(page, "Mowers")
    second = page.locator("#choices .candidate bdi").nth(1).inner_text()
    press(page, "2")
    select(page, "Hoovers")
    press(page, "x")
    select(page, "Last chance")
    find(page, "tents")
    press(page, "Enter t t")
    select(page, "Frocks")
    find(page, "101")
    press(page, "Enter")
    select(page, "Mice")
    press(page, "a z")
    page.reload()
    expect(page.locator("#tally")).to_have_text("4 decided · 17 open")
    review = save(page, tmp_path / "review.sssom.tsv")
    rejected = [row["object_label"] for row in valid_mappings(review) if row["predicate_modifier"] == "Not"]
    assert "Lawn Mowers" in rejected

    table = relata("map", *SHOP, "--input-alignment", review, "--top", "1")
    rows = {row["source_label"]: row for row in csv.DictReader(io.StringIO(table))}
    targets = [rows[name]["target_label"] for name in ("Mowers", "Last chance", "Frocks")]
    assert targets == [second, "Tents", "Clothing & Accessories"]
    assert (rows["Last chance"]["relation"], rows["Hoovers"]["verdict"]) == ("~", "none")


def test_a_branch_is_accepted_at_once(page: Page, shop: str, tmp_path: Path) -> None:
    page.goto(shop)
    page.fill("#search", "jigsaws")
    press(page, "Enter b")
    accepted = {row["subject_label"] for row in valid_mappings(save(page, tmp_path / "review.tsv"))}
    assert accepted == {"Toys", "Jigsaws", "Teddy bears"}


def test_match_has_candidates_too_and_finds_by_synonym_and_curie(page: Page, tmp_path: Path) -> None:
    statements = [
        ':a a owl:Class ; rdfs:label "truck" .',
        '<http://purl.obolibrary.org/obo/GO_0000007> a owl:Class ; rdfs:label "<b>barge" ;',
        '  rdfs:comment "A flat boat" ; <http://www.w3.org/2004/02/skos/core#altLabel> "lighter" .',
    ]
    relata("match", TRANSPORT[0], write_turtle(tmp_path / "target.ttl", statements), "--report", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    for query in ("LIGHTER", "go:0000007"):
        find(page, query)
        expect(page.locator("#found strong")).to_have_text(["<b>barge"])
    press(page, "Enter")
    expect(page.locator("#marked")).to_contain_text("A flat boatAlso: lighter")
    rows = valid_mappings(save(page, tmp_path / "review.tsv"))
    assert [row["object_label"] for row in rows if row.get("predicate_modifier") != "Not"] == ["<b>barge"]


def test_10000_rows_make_few_elements(page: Page, tmp_path: Path) -> None:
    terms = tmp_path / "terms.txt"
    terms.write_text("".join(f"{['sofa', 'tent', 'mug', 'lamp'][n % 4]} {n}\n" for n in range(10_000)))
    relata("map", terms, SHOP[1], "--report", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    press(page, "End x")
    expect(page.locator("#source-list .row").last).to_be_in_viewport()
    expect(page.locator("#tally")).to_have_text("1 decided · 9,999 open")
    assert page.locator("*").count() < 2000
