"""relata's model under ONNX Runtime and PyTorch, each as a whole program with its best settings.

The last line that each prints is the seconds that it worked, without its start-up.
"""

import argparse
import itertools
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy
from tokenizers import Tokenizer

LABELS = ["=", "<", ">", "PartOf", "HasA", "Related", "none"]
INPUTS = ["input_ids", "token_type_ids", "attention_mask"]

Batch = tuple[list[int], dict[str, Any]]


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def batches(model: Path, pairs: list[list[str]], size: int) -> Iterator[Batch]:
    """Pairs of equal length go together, so that nothing is padded."""
    tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
    tokenizer.enable_truncation(64)
    encoded = tokenizer.encode_batch_fast([(pair[0], pair[1]) for pair in pairs])
    lengths = [len(tokens) for tokens in encoded]
    for _, group in itertools.groupby(sorted(range(len(pairs)), key=lengths.__getitem__), lengths.__getitem__):
        while chosen := list(itertools.islice(group, size)):
            ids = numpy.array([encoded[index].ids for index in chosen])
            segments = numpy.array([encoded[index].type_ids for index in chosen])
            yield chosen, dict(zip(INPUTS, (ids, segments, numpy.ones_like(ids)), strict=True))


def load(options: argparse.Namespace, **settings: object) -> Any:  # noqa: ANN401
    import torch
    from transformers import AutoModelForSequenceClassification

    torch.set_num_threads(options.threads)
    return AutoModelForSequenceClassification.from_pretrained(options.model, **settings).to(options.device)


def to_onnx(options: argparse.Namespace) -> float:
    """Fuses the graph as ONNX Runtime's own tools do, and quantizes it."""
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    started, model, path = time.perf_counter(), load(options, attn_implementation="eager"), options.model / "f32.onnx"
    example = {name: torch.ones((2, 8), dtype=torch.int64) for name in INPUTS}
    order = ["input_ids", "attention_mask", "token_type_ids"]
    axes = {name: {0: "batch", 1: "length"} for name in INPUTS}
    torch.onnx.export(model, (), path, kwargs=example, input_names=order, dynamic_axes=axes, dynamo=False)
    fused = optimize_model(str(path), "bert", model.config.num_attention_heads, model.config.hidden_size)
    print(fused.get_fused_operator_statistics())
    fused.save_model_to_file(str(path))
    quantize_dynamic(path, options.model / "int8.onnx", extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})
    return time.perf_counter() - started


def onnx_classify(options: argparse.Namespace) -> float:
    import onnxruntime

    # A batch for each core is faster than all cores on one batch.
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(options.model / "int8.onnx", settings)
    started, pairs = time.perf_counter(), rows(options.pairs)
    answers = numpy.zeros(len(pairs), int)

    def run(batch: Batch) -> None:
        answers[batch[0]] = session.run(None, batch[1])[0].argmax(1)

    with ThreadPoolExecutor(options.threads) as pool:
        list(pool.map(run, batches(options.model, pairs, options.batch_size)))
    print("\n".join(LABELS[answer] for answer in answers))
    return time.perf_counter() - started


def torch_classify(options: argparse.Namespace) -> float:
    import torch

    model = load(options, dtype=getattr(torch, options.dtype))
    started, pairs = time.perf_counter(), rows(options.pairs)
    answers = numpy.zeros(len(pairs), int)
    with torch.inference_mode():
        for chosen, inputs in batches(options.model, pairs, options.batch_size):
            tensors = {name: torch.from_numpy(inputs[name]).to(options.device) for name in INPUTS[:2]}
            answers[chosen] = model(**tensors).logits.argmax(1).cpu().numpy()
    print("\n".join(LABELS[answer] for answer in answers))
    return time.perf_counter() - started


def add_adapters(model: Any, rank: int) -> list[Any]:  # noqa: ANN401
    """The weights that `relata train` trains: two factors for each matrix, the norms, the segments and the head."""
    import torch

    for name, weight in model.named_parameters():
        weight.requires_grad = any(part in name for part in ("LayerNorm", "token_type", "pooler", "classifier"))
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    for name, linear in model.bert.encoder.named_modules():
        if isinstance(linear, torch.nn.Linear):
            # Queries, keys and values share their first factor.
            if not name.endswith(("key", "value")):
                down = torch.nn.Linear(linear.in_features, rank, bias=False, device=model.device)
                trained.append(down.weight)
            up = torch.nn.Linear(rank, linear.out_features, bias=False, device=model.device)
            trained.append(torch.nn.init.zeros_(up.weight))
            linear.register_forward_hook(lambda _, x, y, down=down, up=up: y + up(down(x[0])))
    return trained


def torch_train(options: argparse.Namespace) -> float:
    import torch

    model = load(options)
    trained = add_adapters(model, rank=32)
    optimizer = torch.optim.AdamW(trained, 1e-3, fused=True)
    started, pairs = time.perf_counter(), rows(options.pairs)
    steps = list(batches(options.model, pairs, options.batch_size))
    random.Random(1).shuffle(steps)
    for chosen, inputs in steps:
        tensors = {name: torch.from_numpy(inputs[name]).to(options.device) for name in INPUTS[:2]}
        labels = torch.tensor([LABELS.index(pairs[index][2]) for index in chosen], device=options.device)
        with torch.autocast(options.device, torch.bfloat16, enabled=options.dtype == "bfloat16"):
            loss = model(**tensors, labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
    print(loss.item())
    return time.perf_counter() - started


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (to_onnx, onnx_classify, torch_classify, torch_train)}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("job", choices=jobs)
    arguments.add_argument("model", type=Path, help="a folder from `relata model export`")
    arguments.add_argument("pairs", type=Path, nargs="?")
    arguments.add_argument("--device", default="cpu")
    arguments.add_argument("--dtype", default="float32")
    arguments.add_argument("--threads", type=int, default=2)
    arguments.add_argument("--batch-size", type=int, default=64)
    chosen_options = arguments.parse_args()
    print(jobs[chosen_options.job](chosen_options))
