"""What relata writes, as the sssom package, rdflib and openpyxl see it."""

from pathlib import Path

import openpyxl
from rdflib import OWL, RDFS, SKOS, Graph, URIRef
from sssom.parsers import parse_sssom_table
from sssom.util import merge_msdf
from support import CASES, SHOP, TRANSPORT, relata, valid_mappings, write_alignment, write_turtle

AWKWARD = ["a b", "a&b", "a[1]", "café", "椅", "50%", "a|b", "x/y/", "a,b;c", "q?x=1#y", 'say"', "plain"]


def test_a_match_is_valid_sssom(tmp_path: Path) -> None:
    relata("match", *TRANSPORT[:2], "-o", tmp_path / "found.sssom.tsv")
    rows = valid_mappings(tmp_path / "found.sssom.tsv")
    cars = next(row for row in rows if row["subject_id"].endswith("#Automobile"))
    assert (cars["predicate_id"], cars["object_type"]) == ("skos:exactMatch", "skos concept")
    assert cars["mapping_justification"] != "semapv:UnspecifiedMatching"
    assert len(rows) == relata("match", *TRANSPORT[:2]).count("<Cell>")


def test_awkward_iris_and_foreign_relations_stay_exact(tmp_path: Path) -> None:
    empty = write_turtle(tmp_path / "empty.ttl", [":lone a owl:Class ."])
    relations = ["=", "<", ">", "PartOf", "HasA", "Related", "~", "%", "?", "Close", "InstanceOf", "urn:x:y"]
    cells = [
        (f"http://a.example/{name}", relation, f"urn:b:{name}", 1.0)
        for name, relation in zip(AWKWARD, relations, strict=True)
    ]
    given = write_alignment(tmp_path / "given.rdf", cells)
    for name in ("out.tsv", "out.ttl"):
        relata("match", empty, empty, "--input-alignment", given, "--relations", "part-of", "-o", tmp_path / name)
    rows = valid_mappings(tmp_path / "out.tsv")
    assert {(row["subject_id"], row["object_id"]) for row in rows} == {(cell[0], cell[2]) for cell in cells}
    assert (URIRef(cells[0][0]), SKOS.exactMatch, URIRef(cells[0][2])) in Graph().parse(tmp_path / "out.ttl")


def test_an_empty_alignment_is_valid_sssom(tmp_path: Path) -> None:
    empty = write_turtle(tmp_path / "empty.ttl", [":lone a owl:Class ."])
    relata("match", empty, empty, "--relations", "part-of", "-o", tmp_path / "out.tsv")
    assert valid_mappings(tmp_path / "out.tsv") == []


def test_turtle_joins_the_two_hierarchies(tmp_path: Path) -> None:
    source, target = (CASES / "instruments" / name for name in ("source.rdf", "target.rdf"))
    relata("match", source, target, "-o", tmp_path / "bridge.ttl")
    graph = Graph().parse(source, format="xml").parse(target, format="turtle")
    bass = URIRef("http://example.org/instruments/source#BassGuitars")
    strings = URIRef("http://example.org/instruments/target#StringInstrument")
    below = (RDFS.subClassOf | OWL.equivalentClass) * "+"
    assert (bass, below, strings) not in graph
    assert (bass, below, strings) in graph.parse(tmp_path / "bridge.ttl")


def test_merging_two_results_changes_no_iri(tmp_path: Path) -> None:
    iris = [f"http://{host}.example/Lamp" for host in "abcd"]
    files = [write_turtle(tmp_path / f"{number}.ttl", [f"<{iri}> a owl:Class ."]) for number, iri in enumerate(iris)]
    for name, pair in (("first.tsv", files[:2]), ("second.tsv", files[2:])):
        relata("match", *pair, "-o", tmp_path / name)
        assert len(valid_mappings(tmp_path / name)) == 1
    merged = merge_msdf(parse_sssom_table(tmp_path / "first.tsv"), parse_sssom_table(tmp_path / "second.tsv"))
    assert (
        sorted(merged.converter.expand(curie) for side in ("subject_id", "object_id") for curie in merged.df[side])
        == iris
    )


def test_a_mapping_is_valid_sssom(tmp_path: Path) -> None:
    relata("map", *SHOP, "-o", tmp_path / "mapped.tsv")
    rows = {row["subject_label"]: row for row in valid_mappings(tmp_path / "mapped.tsv")}
    assert len(rows) == 21 and rows["Last chance"]["object_id"] == "https://w3id.org/sssom/NoTermFound"


def test_the_workbook_is_fit_to_hand_on_and_comes_back_edited(tmp_path: Path) -> None:
    source, path = tmp_path / "source.csv", tmp_path / "mapped.xlsx"
    source.write_text("Code,Name,Remark\n007,=1+1,@here\n008,Electronics,=A1\n")
    relata("map", source, SHOP[1], "-o", path)
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Mapping"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("C2", "A1:K7")
    assert [sheet[cell].value for cell in ("A2", "B2", "K2", "H5", "J5", "K5")] == [
        "007",
        "=1+1",
        "@here",
        "=",
        "sure",
        "=A1",
    ]
    assert all(cell.data_type != "f" for row in sheet.iter_rows() for cell in row)
    assert sheet["J2"].fill.fgColor.rgb != sheet["J5"].fill.fgColor.rgb
    sheet["J4"] = "yes"
    workbook.save(path)
    first = relata("map", source, SHOP[1], "--input-alignment", path).splitlines()[1].split(",")
    assert (first[4], first[9]) == (sheet["E4"].value, "sure")
