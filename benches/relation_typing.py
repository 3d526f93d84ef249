"""The tables of relation typing."""

import random
import re
import tempfile
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from common import (
    Cells,
    Pair,
    cases,
    figure,
    logmap,
    ontologies,
    print_calibration,
    print_header,
    print_row,
    read,
    reference,
    relata,
    score,
    with_mean,
    write,
)

RELATIONS = ["=", "<", ">", "PartOf", "HasA", "Related"]
LABELS = [*RELATIONS, "none"]
# The paper's Table 3. A cell that a copy of the cases lacks counts as wrong.
PAPER_SIZES = [339, 355, 762, 136, 169, 142, 83]
PUBLISHED = {
    "STROMA (published)": [0.761, 0.792, 0.854, 0.765, 0.716, 0.866, 0.807],
    "TaSeR, released model (published)": [0.767, 0.828, 0.929, 0.154, 0.420, 0.268, 0.590],
    "TaSeR, best single model (published)": [0.575, 0.797, 0.878, 0.779, 0.710, 0.817, 0.687],
    "TaSeR, best model for each case (published)": [0.799, 0.845, 0.946, 0.779, 0.769, 0.866, 0.940],
}
PUBLISHED_CLOSURE = [0.754, 0.508, 0.234, 0.658, 0.776, 0.428, 0.512]
PAPER_RECIPE_PAIRS = 60_000
PAIRS_PER_LABEL = 500

Typing = Callable[[Path], Cells]
# How often each true label got each answer.
Confusion = Counter[tuple[str, str]]


def refine(case: Path, pairs: Iterable[Pair], *flags: object) -> Cells:
    with tempfile.TemporaryDirectory() as folder:
        blanked = write(dict.fromkeys(pairs, "="), Path(folder, "pairs.rdf"))
        return read(relata("refine", *ontologies(case), blanked, *flags))


def ours(*flags: object) -> Typing:
    return lambda case: refine(case, reference(case), "--keep-all", *flags)


def shape_alone(case: Path) -> Cells:
    """Equal names or equal numbers of partners give `=`; else the class with more partners is broader."""
    pairs = list(reference(case))
    sources, targets = (Counter(side) for side in zip(*pairs, strict=True))

    def relation(source: str, target: str) -> str:
        first, second = (re.sub(r"[\W_]", "", re.split("[/#]", iri)[-1].lower()) for iri in (source, target))
        if first == second or sources[source] == targets[target]:
            return "="
        return ">" if sources[source] > targets[target] else "<"

    return {pair: relation(*pair) for pair in pairs}


def commonest(case: Path) -> Cells:
    cells = reference(case)
    return dict.fromkeys(cells, Counter(cells.values()).most_common(1)[0][0])


def confusion(typing: Typing, case: Path) -> Confusion:
    answers = typing(case)
    return Counter((relation, answers[pair]) for pair, relation in reference(case).items())


def right(counts: Confusion) -> int:
    return sum(count for (true, answer), count in counts.items() if true == answer)


def f1(counts: Confusion, label: str) -> float:
    return 2 * counts[label, label] / max(1, sum(count * labels.count(label) for labels, count in counts.items()))


def micro_f1(matrices: list[Confusion]) -> list[float]:
    return [right(counts) / size for counts, size in zip(matrices, PAPER_SIZES, strict=True)]


def print_confusion(title: str, counts: Confusion, labels: list[str]) -> None:
    print_header(title, [*(f"`{label}`" for label in labels), "F1"])
    for true in labels:
        print_row(f"`{true}`", [*(counts[true, answer] for answer in labels), figure(f1(counts, true))])


def paper_recipe(data: Path, wordnet: Path, model: Path) -> Path:
    """Trains the paper's WDS recipe on our base, unless the folder holds the result already."""
    if not (model / "relata.json").exists() or (model / "checkpoint.safetensors").exists():
        rdf = [f"{kind}={next((data / 'training' / kind).glob('*.ttl*'))}" for kind in ("dbpedia", "schemaorg")]
        with tempfile.TemporaryDirectory() as corpus:
            relata("corpus", f"wordnet={wordnet}", *rdf, "--preset=paper", "--pairs", PAPER_RECIPE_PAIRS, "-o", corpus)
            relata("train", corpus, "-o", model)
    return model


def columns(stroma: list[Path]) -> list[str]:
    return [*(case.name[:2].upper() for case in stroma), "mean"]


def print_typings(stroma: list[Path], rows: dict[str, Typing]) -> dict[str, Confusion]:
    print_header("Micro F1", [*columns(stroma), "macro F1"])
    pooled = {}
    for title, typing in rows.items():
        matrices = [confusion(typing, case) for case in stroma]
        pooled[title] = sum(matrices, Confusion())
        macro = sum(f1(pooled[title], relation) for relation in RELATIONS) / len(RELATIONS)
        print_row(title, [*with_mean(micro_f1(matrices)), figure(macro)])
    return pooled


def typing(options: Namespace) -> None:
    rows = {
        "relata": ours(),
        "relata, isolated": ours("--isolated"),
        "shape alone": shape_alone,
        "commonest relation": commonest,
    }
    pooled = print_typings(cases(options.data / "stroma"), rows)
    for title, published in PUBLISHED.items():
        print_row(title, [*with_mean(published), ""])
    print_confusion("reference \\ relata", pooled["relata"], RELATIONS)


def fine_tuning(options: Namespace) -> None:
    rows = {f"relata, `{mode}`": ours("--fine-tune", mode) for mode in ("test-case", "test-case+")}
    print_typings(cases(options.data / "stroma"), rows)


def papers_recipe(options: Namespace) -> None:
    paper = ("--isolated", "--model", paper_recipe(options.data, options.wordnet, options.paper_model))
    rows = {"the paper's recipe, isolated": ours(*paper), "with `test-case+`": ours(*paper, "--fine-tune=test-case+")}
    print_typings(cases(options.data / "stroma"), rows)


def typing_other_domains(options: Namespace) -> None:
    typed = [case for case in cases(options.data / "tuning") if set(reference(case).values()) != {"="}]
    print_header("Micro F1", [*(case.name.removeprefix("oaei2011-") for case in typed), "mean"])
    for title, typing in {"relata": ours(), "relata, isolated": ours("--isolated"), "shape alone": shape_alone}.items():
        matrices = [confusion(typing, case) for case in typed]
        print_row(title, with_mean([right(counts) / counts.total() for counts in matrices]))


def random_pairings(case: Path) -> set[Pair]:
    """As many pairings of the reference's classes as it has cells, none implied by it."""
    import pyoxigraph

    cells = reference(case)
    above = defaultdict(set)
    for path in ontologies(case):
        for quad in pyoxigraph.parse(path=path, format=pyoxigraph.RdfFormat.RDF_XML, lenient=True):
            if quad.predicate.value.endswith("#subClassOf"):
                above[str(quad.subject).strip("<>")].add(str(quad.object).strip("<>"))
    for (source, target), relation in cells.items():
        if relation in ("=", "<"):
            above[source].add(target)
        if relation in ("=", ">"):
            above[target].add(source)

    def reached(start: str) -> set[str]:
        found, frontier = set[str](), {start}
        while frontier:
            found |= frontier
            frontier = {upper for lower in frontier for upper in above[lower]} - found
        return found

    sources, targets = (sorted(set(side)) for side in zip(*cells, strict=True))
    uppers = {iri: reached(iri) for iri in sources + targets}
    free = [
        (a, b) for a in sources for b in targets if (a, b) not in cells and b not in uppers[a] and a not in uppers[b]
    ]
    return set(random.Random(1).sample(free, len(cells)))


def filtering(stroma: list[Path]) -> tuple[list[float], list[float]]:
    """The shares of random pairs that are dropped or called `Related`, and of true pairs that are kept."""
    dropped, kept = [], []
    for case in stroma:
        true, wrong = set(reference(case)), random_pairings(case)
        answers = refine(case, sorted(true | wrong))
        dropped.append(sum(answers.get(pair, "Related") == "Related" for pair in wrong) / len(wrong))
        kept.append(len(true & answers.keys()) / len(true))
    return dropped, kept


def dropping(options: Namespace) -> None:
    stroma = cases(options.data / "stroma")
    print_header("", columns(stroma))
    for title, shares in zip(("random pairs dropped or `Related`", "true pairs kept"), filtering(stroma), strict=True):
        print_row(title, with_mean(shares))


def after_logmap(options: Namespace) -> None:
    """The paper's Table 6: LogMap's pairs, retyped and scored by closure."""
    stroma, scores = cases(options.data / "stroma"), []
    for case in stroma:
        found, _ = logmap(options.logmap, case, options.work)
        relata("refine", *ontologies(case), found, "-o", options.work / "refined.rdf")
        scores.append(score(options.work / "refined.rdf", case)["closure"]["f1"])
    print_header("Closure F1", columns(stroma))
    print_row("LogMap, then `relata refine`", with_mean(scores))
    print_row("LogMap, then TaSeR (published)", with_mean(PUBLISHED_CLOSURE))


def wordnet_statements(wordnet: Path, *flags: str) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        relata("corpus", f"wordnet={wordnet}", "--preset=paper", *flags, "-o", folder)
        return [line.split("\t") for line in Path(folder, "training.tsv").read_text("utf-8").splitlines()]


def held_out_wordnet(options: Namespace) -> None:
    """The relation classifier alone, on pairs with a word that only the branches held out of its training have."""
    wordnet = options.wordnet
    trained = {word for example in wordnet_statements(wordnet) for word in example[:2]}
    unseen = [
        [a, b, label] for a, b, label in wordnet_statements(wordnet, "--held-out=0") if a != b and {a, b} - trained
    ]
    examples = [example for label in LABELS for example in [e for e in unseen if e[2] == label][:PAIRS_PER_LABEL]]
    with tempfile.TemporaryDirectory() as folder:
        pairs = Path(folder, "pairs.tsv")
        pairs.write_text("".join(f"{first}\t{second}\n" for first, second, _ in examples), "utf-8")
        fast, exact = (
            [line.split("\t")[2:] for line in relata("classify", "--pairs", pairs, "--precision", kind).splitlines()]
            for kind in ("int8", "f32")
        )
    judged = [(example[2], answer, float(chance)) for example, (answer, chance) in zip(examples, fast, strict=True)]
    print_confusion("WordNet \\ classifier", Counter((true, answer) for true, answer, _ in judged), LABELS)
    print_calibration([(chance, true == answer) for true, answer, chance in judged])
    agreement = sum(a[0] == b[0] for a, b in zip(fast, exact, strict=True)) / len(fast)
    print(f"\nint8 and f32 give the same label for {agreement:.1%} of these {len(fast)} pairs.")


TABLES = [typing, fine_tuning, papers_recipe, typing_other_domains, dropping, after_logmap, held_out_wordnet]
