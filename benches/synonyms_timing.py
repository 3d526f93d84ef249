"""The time and memory of `relata synonyms`, and its training beside PyKEEN's.

Needs pykeen.
"""

import argparse
import gzip
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

from common import RELATA, measured, print_header, print_row

DIMENSIONS, NEGATIVES, LEARNING_RATE, MARGIN = 64, 2, 0.1, 2.0
# PyKEEN's best counts. relata's step is smaller than any of these, and PyKEEN is slower with smaller ones.
BATCH_SIZES = [1024, 8192]
FACTS_PER_SUBJECT = 5


def generate(path: Path, facts: int, properties: int) -> Path:
    """Subjects of 200 classes, each with its own properties. Use is skewed, and every fifth fact has a number."""
    draw = random.Random(0).random
    subjects, classes = facts // FACTS_PER_SUBJECT, 200
    with path.open("w", encoding="utf-8") as file:
        for fact in range(facts):
            subject = fact // FACTS_PER_SUBJECT
            own = int(draw() ** 2 * properties / classes) * classes + subject % classes
            target = int(draw() ** 3 * subjects / classes) * classes + own * 7 // 5 % classes
            value = f'"{int(draw() * 10 ** (2 + own % 7))}"' if own % 5 == 0 else f"<http://example.org/Q{target}>"
            file.write(f"<http://example.org/Q{subject}> <http://example.org/P{own}> {value} .\n")
    return path


def default_method(fb15k: Path, work: Path) -> None:
    print_header("Default method", ["seconds", "peak MB"])
    cases: dict[str, list[object]] = {
        "FB15K": [fb15k],
        "FB15K, `--no-names`": [fb15k, "--no-names"],
        "15 million generated triples, 2,000 properties": [generate(work / "large.nt", 15_000_000, 2_000)],
        "2 million generated triples, 50,000 properties": [generate(work / "wide.nt", 2_000_000, 50_000)],
    }
    # The first run may download the encoder.
    measured([RELATA, "synonyms", fb15k])
    for title, arguments in cases.items():
        seconds, megabytes = measured([RELATA, "synonyms", *arguments])
        print_row(title, [f"{seconds:.1f}", f"{megabytes:.0f}"])


def our_epoch(graph: Path, model: str) -> float:
    settings = ["--dimensions", DIMENSIONS, "--negatives", NEGATIVES, "--learning-rate", LEARNING_RATE, "--epochs", 2]
    command = [str(part) for part in (RELATA, "synonyms", graph, "--method", model, *settings)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"([\d.]+) s an epoch", log)[0])


def epochs(fb15k: Path, work: Path) -> None:
    os.environ["PYSTOW_HOME"] = str(work)
    import numpy as np
    import torch
    from pykeen import losses, models, training, triples

    with gzip.open(fb15k, "rt", encoding="utf-8") as file:
        facts = triples.TriplesFactory.from_labeled_triples(np.array([line.split() for line in file]))

    def their_epoch(name: str, batch_size: int) -> float:
        loss = losses.MarginRankingLoss(margin=MARGIN) if name == "TransE" else losses.SoftplusLoss()
        model = getattr(models, name)(triples_factory=facts, embedding_dim=DIMENSIONS, loss=loss, random_seed=0)
        loop = training.SLCWATrainingLoop(
            model=model,
            triples_factory=facts,
            optimizer=torch.optim.Adagrad(model.parameters(), lr=LEARNING_RATE),
            negative_sampler_kwargs={"num_negs_per_pos": NEGATIVES},
            automatic_memory_optimization=False,
        )
        started = time.perf_counter()
        loop.train(facts, num_epochs=1, batch_size=batch_size, use_tqdm=False, pin_memory=False)
        return time.perf_counter() - started

    print_header(
        "Seconds an epoch", ["relata", *(f"PyKEEN, batches of {size}" for size in BATCH_SIZES), "times faster"]
    )
    for model in ("TransE", "ComplEx"):
        ours, theirs = our_epoch(fb15k, model), [their_epoch(model, size) for size in BATCH_SIZES]
        print_row(model, [*(f"{seconds:.2f}" for seconds in (ours, *theirs)), f"{min(theirs) / ours:.1f}"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder; see docs/synonyms.md")
    graph = parser.parse_args().data / "graphs/fb15k.tsv.gz"
    with tempfile.TemporaryDirectory() as folder:
        # First, since a child process would count PyTorch's memory as its own.
        default_method(graph, Path(folder))
        epochs(graph, Path(folder))
