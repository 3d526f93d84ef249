"""A peer for `map`: each term's five nearest names by sentence-transformers, with every name compared.

Usage: top_five.py TERMS NAMES float32|bfloat16
"""

import sys
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer, util

if __name__ == "__main__":
    terms, names = (Path(path).read_text("utf-8").splitlines() for path in sys.argv[1:3])
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu").to(getattr(torch, sys.argv[3]))
    queries, keys = (
        model.encode(texts, batch_size=128, convert_to_tensor=True, normalize_embeddings=True)
        for texts in (terms, names)
    )
    found = util.semantic_search(queries, keys, query_chunk_size=500, top_k=5, score_function=util.dot_score)
    for term, hits in zip(terms, found, strict=True):
        print(term, *(names[int(hit["corpus_id"])] for hit in hits), sep="\t")
