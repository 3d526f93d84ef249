"""The review page in Chromium, used as a reviewer would use it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Page, expect
from support import TRANSPORT, press, relata, save, valid_mappings, write_alignment, write_turtle

EXAMPLE = "http://example.org/"


@pytest.fixture(scope="session")
def transport(tmp_path_factory: pytest.TempPathFactory) -> str:
    """The project's transport case, with an alignment that has one error of each kind."""
    folder = tmp_path_factory.mktemp("transport")

    def write(name: str, cells: list[tuple[str, str, str, float]]) -> Path:
        base = f"{EXAMPLE}transport"
        return write_alignment(
            folder / name, [(f"{base}/source#{a}", r, f"{base}/target#{b}", m) for a, r, b, m in cells]
        )

    right = [("Automobile", "=", "Cars", 0.9), ("Helicopter", "<", "Aircraft", 0.8)]
    found = write("found.rdf", [*right, ("Truck", "<", "Lorries", 0.6), ("Airport", "=", "Bikes", 0.3)])
    reference = write("reference.rdf", [*right, ("Truck", "=", "Lorries", 1), ("Person", ">", "BusDrivers", 1)])
    return report(found, reference, TRANSPORT[0], TRANSPORT[1])


def report(found: Path, reference: Path, source: Path, target: Path) -> str:
    path = found.with_suffix(".html")
    relata("evaluate", found, reference, "--source", source, "--target", target, "--report", path)
    return path.as_uri()


def sources(page: Page) -> Locator:
    return page.locator("#table .row > :first-child bdi")


def expect_sources(page: Page, *names: str) -> None:
    expect(sources(page)).to_have_text(list(names), ignore_case=True)


def test_the_table_is_searched_sorted_and_filtered(page: Page, transport: str) -> None:
    page.goto(transport)
    expect_sources(page, "automobile", "helicopter", "truck", "airport", "person")
    page.get_by_role("button", name="Source").click()
    expect_sources(page, "airport", "automobile", "helicopter", "person", "truck")
    page.locator(".chip", has_text="<").click()
    expect_sources(page, "helicopter", "truck")
    page.fill("#least", "0.7")
    expect_sources(page, "helicopter")
    page.click("#clear")
    press(page, "/")
    page.keyboard.type("LORR truck")
    expect_sources(page, "truck")
    expect(page.locator("#tally")).to_have_text("0 accepted · 0 rejected · 5 open")
    expect(page.locator("#details .path").first).to_contain_text("vehicle › truck", ignore_case=True)


def test_a_review_by_keyboard_is_valid_sssom_and_binds_the_next_match(
    page: Page, transport: str, tmp_path: Path
) -> None:
    page.goto(transport)
    press(page, "r a 1 a z")
    expect(page.locator("#tally")).to_have_text("2 accepted · 1 rejected · 2 open")
    review = save(page, tmp_path / "review.sssom.tsv")
    columns = ["subject_label", "predicate_id", "predicate_modifier"]
    assert sorted([row[column].lower() for column in columns] for row in valid_mappings(review)) == [
        ["automobile", "skos:exactmatch", "not"],
        ["helicopter", "skos:broadmatch", ""],
        ["truck", "skos:exactmatch", ""],
    ]

    again, result = tmp_path / "again.html", tmp_path / "result.tsv"
    relata("match", *TRANSPORT[:2], "--input-alignment", review, "-o", result, "--report", again)
    found = {(row["subject_id"].split("#")[1], row["object_id"].split("#")[1]) for row in valid_mappings(result)}
    assert ("Automobile", "Cars") not in found and {("Truck", "Lorries"), ("Airport", "Airports")} <= found
    page.goto(again.as_uri())
    press(page, "v")
    expect(page.locator("#tally")).to_contain_text("2 accepted · 1 rejected")
    assert len(valid_mappings(save(page, tmp_path / "second.tsv"))) == 3


def test_a_found_pair_shows_its_evidence(page: Page, tmp_path: Path) -> None:
    relata("match", *TRANSPORT[:2], "--report", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    press(page, "v")
    expect(page.locator("#details .evidence li").first).to_contain_text("▲")


def test_unsaved_work_survives_a_closed_tab_and_a_second_one(page: Page, transport: str) -> None:
    other = page.context.new_page()
    for tab in (other, page):
        tab.goto(transport)
    press(page, "a r")
    expect(other.locator("#tally")).to_contain_text("1 accepted · 1 rejected")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    warning.value.accept()
    press(other, "End a")
    reopened = other.context.new_page()
    reopened.goto(transport)
    expect(reopened.locator("#tally")).to_contain_text("2 accepted · 1 rejected")
    expect(reopened.locator("#save")).to_have_text("Save changes")


def test_a_browser_without_storage_says_so(page: Page, transport: str) -> None:
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })")
    page.goto(transport)
    press(page, "a")
    expect(page.locator("#notice")).to_contain_text("keeps no drafts")


def test_the_hierarchies_are_linked_and_the_rest_is_listed(page: Page, transport: str) -> None:
    page.goto(transport)
    press(page, "v")
    expect(page.locator("#links path")).to_have_count(5)
    page.locator("#tree-1 .node", has_text="lorries").click()
    expect(page.locator("#tree-0 [aria-selected=true]")).to_have_text("truck", ignore_case=True)
    press(page, "r v")
    expect(page.locator("#unmatched-0 bdi", has_text="truck")).to_have_count(1)
    expect(page.locator("#unmatched-0 bdi", has_text="automobile")).to_have_count(0)
    press(page, "a")
    expect(page.locator("#tally")).to_contain_text("0 accepted · 1 rejected")


def test_the_confusion_matrix_leads_to_its_pairs(page: Page, transport: str) -> None:
    page.goto(transport)
    page.select_option("#outcome", "errors")
    expect_sources(page, "truck", "airport", "person")
    page.get_by_role("tab", name="Scores").click()
    expect(page.locator("#scores tr").nth(1)).to_have_text("All0.5000.5000.500244")
    expect(page.locator("#confusion tr")).to_contain_text(["=<>none", "=11··", "<·1··", ">···1", "none1··"])
    page.locator("#confusion .miss button").first.click()
    expect_sources(page, "truck")


def test_labels_and_iris_stay_text(page: Page, tmp_path: Path) -> None:
    label = '=cmd("</script><img src=x onerror=alert(1)>")'
    ontology = write_turtle(tmp_path / "<b>.ttl", [f":a a owl:Class ; rdfs:label {json.dumps(label)} ."])
    stranger = f"{EXAMPLE}$& <i>é"
    found = write_alignment(tmp_path / "found.rdf", [(f"{EXAMPLE}a", "<u>", stranger, 1)])
    page.goto(report(found, found, ontology, ontology))
    expect(sources(page)).to_have_text(label)
    press(page, "a v v v")
    expect(page.locator("img, b, u")).to_have_count(0)
    [row] = valid_mappings(save(page, tmp_path / "review.tsv"))
    assert (row["subject_label"], row["object_id"]) == (f"'{label}", stranger)
    assert json.loads(relata("evaluate", tmp_path / "review.tsv", found, "--json"))["exact"]["f1"] == 1


def test_accepted_synonyms_are_saved_and_consolidated(page: Page, tmp_path: Path) -> None:
    facts = [(f"person{n}", "=born" if n % 2 else "birthPlace", f"city{n % 5}") for n in range(200)]
    facts += [(f"person{n}", "speaks", f"language{n % 3}") for n in range(200)]
    facts += [(f"language{n % 3}", "spokenBy", f"person{n}") for n in range(200)]
    graph, path = tmp_path / "graph.tsv", tmp_path / "synonyms.html"
    graph.write_text("".join("\t".join(fact) + "\n" for fact in facts))
    relata("synonyms", graph, "--no-names", "--top", "3", "--report", path)
    page.goto(path.as_uri())
    expect(page.get_by_role("tab")).to_have_text(["Pairs"])
    page.locator(".chip", has_text="inverse").click()
    expect(page.locator("#details .evidence")).to_contain_text("reversed facts200")
    expect(page.locator("#details .facts").first).to_contain_text("→ language")
    press(page, "r")
    page.click("#clear")
    page.fill("#search", "born birth")
    press(page, "Enter 2")
    header, row = (line.split("\t") for line in save(page, tmp_path / "accepted.tsv").read_text().splitlines())
    assert header == ["first", "second", "score", "kind"] and row[:2] + row[3:] == ["'=born", "birthPlace", "duplicate"]
    merged = relata("synonyms", "consolidate", graph, tmp_path / "accepted.tsv")
    assert len({line.split("\t")[1] for line in merged.splitlines()}) == 3


def test_an_empty_alignment_has_a_page(page: Page, tmp_path: Path) -> None:
    found = write_alignment(tmp_path / "found.rdf", [])
    page.goto(report(found, found, TRANSPORT[0], TRANSPORT[1]))
    press(page, "a r 1 n z End v a v v v")
    expect(page.locator("#details")).to_have_text("No pairs were found.")


def test_50000_pairs_and_a_hierarchy_100000_deep_make_few_elements(page: Page, tmp_path: Path) -> None:
    source = write_turtle(tmp_path / "deep.ttl", (f":s{n + 1} rdfs:subClassOf :s{n} ." for n in range(100_000)))
    target = write_turtle(tmp_path / "wide.ttl", (f":t{n} rdfs:subClassOf :t{n // 200} ." for n in range(50_000)))
    # `refine` passes these relations through, which spares the model 50,000 pairs.
    cells = [(f"{EXAMPLE}s{2 * n}", "~%"[n % 2], f"{EXAMPLE}t{n}", 1 - n / 50_000) for n in range(50_000)]
    found = write_alignment(tmp_path / "found.rdf", cells)
    relata("refine", source, target, found, "--reference", found, "--report", tmp_path / "large.html")
    page.goto((tmp_path / "large.html").as_uri())
    expect(page.locator("#shown")).to_have_text("50,000 of 50,000 pairs shown")
    press(page, "End")
    expect(page.locator("#table .row").last).to_be_in_viewport()
    page.fill("#search", "s99998")
    press(page, "Enter r v")
    expect(page.locator("#tree-0 [aria-selected=true]")).to_be_in_viewport()
    expect(page.locator("#details .path").first).to_contain_text("99,986 more")
    page.click("#clear")
    press(page, "v v v")
    page.click("#accept-all")
    assert page.locator("*").count() < 3000
    scores = json.loads(relata("evaluate", save(page, tmp_path / "review.tsv"), found, "--json"))["exact"]
    assert (scores["right"], scores["found"]) == (49_999, 49_999)


def test_an_earlier_review_is_saved_with_its_author_and_comment(page: Page, tmp_path: Path) -> None:
    given, path = tmp_path / "given.tsv", tmp_path / "page.html"
    header = "subject_id predicate_id object_id mapping_justification author_id mapping_date comment"
    ends = [f"{EXAMPLE}transport/source#Automobile", "skos:exactMatch", f"{EXAMPLE}transport/target#Cars"]
    notes = {
        "mapping_justification": "semapv:MappingReview",
        "author_id": "orcid:0000-0001",
        "mapping_date": "2024-06-01",
        "comment": "seen",
    }
    given.write_text("\t".join(header.split()) + "\n" + "\t".join([*ends, *notes.values()]))
    relata("match", *TRANSPORT[:2], "--input-alignment", given, "--report", path, "-o", tmp_path / "result.tsv")
    page.goto(path.as_uri())
    for table in (save(page, tmp_path / "saved.tsv"), tmp_path / "result.tsv"):
        assert notes.items() <= next(row for row in valid_mappings(table) if row["subject_id"] == ends[0]).items()
