"""A baseline: each class's nearest name by the published all-MiniLM-L6-v2, and nothing else.

Two classes that are each other's nearest are equal. Any other class is narrower than its nearest.
Usage: nearest_name.py SOURCE.ttl.gz TARGET.ttl.gz
"""

import gzip
import sys
from pathlib import Path

import numpy
import onnxruntime
import pyoxigraph
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
LABELS = {"http://www.w3.org/2000/01/rdf-schema#label", "http://www.w3.org/2004/02/skos/core#prefLabel"}
BATCH = 32


def names(path: Path) -> dict[str, str]:
    """Each labelled IRI's name, the shortest names first."""
    quads = pyoxigraph.parse(gzip.decompress(path.read_bytes()), pyoxigraph.RdfFormat.TURTLE, lenient=True)
    found = {
        quad.subject.value: quad.object.value
        for quad in quads
        if quad.predicate.value in LABELS
        and isinstance(quad.subject, pyoxigraph.NamedNode)
        and isinstance(quad.object, pyoxigraph.Literal)
    }
    return dict(sorted(found.items(), key=lambda entry: len(entry[1])))


def embedded(texts: list[str]) -> NDArray[numpy.float32]:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    # The padding token is 0.
    encoded = [[token for token in tokenizer.encode(text).ids if token] for text in texts]
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    sums = []
    for start in range(0, len(texts), BATCH):
        batch = encoded[start : start + BATCH]
        ids = numpy.array([tokens + [0] * (max(map(len, batch)) - len(tokens)) for tokens in batch])
        mask = numpy.sign(ids)
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        sums.append((states * mask[:, :, None]).sum(axis=1))
    vectors = numpy.concatenate(sums)
    return numpy.asarray(vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True), dtype=numpy.float32)


if __name__ == "__main__":
    source, target = (names(Path(path)) for path in sys.argv[1:])
    cosines = embedded(list(source.values())) @ embedded(list(target.values())).T
    forward = set(enumerate(cosines.argmax(axis=1)))
    backward = {(row, column) for column, row in enumerate(cosines.argmax(axis=0))}
    sources, targets = list(source), list(target)
    for relation, pairs in (("=", forward & backward), ("<", forward - backward), (">", backward - forward)):
        for row, column in sorted(pairs):
            print(sources[row], relation, targets[column])
