"""Checks relata against Python's transformers: small random classifiers of each family, the built-in
model, and a model trained here, each exported and run by both. Needs torch and transformers."""

import tempfile
from pathlib import Path

import torch
import transformers

from common import relata

# In the order in which relata puts a pair: the text that sorts later comes first.
PAIRS = [("fruit", "apple"), ("leg | body part", "knee"), ("sofas & chaises", "sofas"), ("volcano", "mortgage")]
LABELS = ["=", "<", ">", "PartOf", "HasA", "Related", "none"]
SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.3, "num_labels": 7}


def compare(name: str, model: Path | str, exported: Path, pairs: Path) -> None:
    relata("model", "export", model, "-o", exported)
    theirs = transformers.AutoModelForSequenceClassification.from_pretrained(exported).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(exported)
    answers = relata("classify", "--pairs", pairs, "--model", model, "--precision", "f32").splitlines()
    for pair, answer in zip(PAIRS, answers, strict=True):
        with torch.no_grad():
            chances = theirs(**tokenizer(*pair, return_tensors="pt")).logits[0].softmax(0)
        label, chance = answer.split("\t")[2:]
        assert label == LABELS[int(chances.argmax())] and abs(float(chance) - chances.max()) < 1e-3, (name, pair)
    print(f"{name}: the same labels, and probabilities within 0.001")


def main(work: Path) -> None:
    pairs, examples = work / "pairs.tsv", work / "examples.tsv"
    pairs.write_text("".join(f"{first}\t{second}\n" for first, second in PAIRS))
    examples.write_text("".join(f"{first}\t{second}\t>\n" for first, second in PAIRS))
    compare("default", "default", work / "default", pairs)
    torch.manual_seed(1)
    for family, tokenizer_name, sizes in (
        ("bert", "google-bert/bert-base-uncased", {"intermediate_size": 48}),
        ("distilbert", "distilbert/distilbert-base-uncased", {"hidden_dim": 48}),
        ("roberta", "FacebookAI/roberta-base", {"intermediate_size": 48, "type_vocab_size": 1}),
        ("albert", "albert/albert-base-v2", {"intermediate_size": 48, "embedding_size": 16}),
    ):
        tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_name)
        config = transformers.AutoConfig.for_model(family, vocab_size=len(tokenizer), **SMALL, **sizes)
        transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(work / family)
        tokenizer.save_pretrained(work / family)
        compare(family, work / family, work / f"{family}-exported", pairs)
        relata("train", examples, "--base", work / family, "--epochs", 5, "-o", work / f"{family}-trained")
        compare(f"{family}, trained", work / f"{family}-trained", work / f"{family}-trained-exported", pairs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
