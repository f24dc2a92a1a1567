"""Stands in for an initializer: writes a tiny dataset or Llama where the torchtune runtimes look for one."""

import base64
import importlib
import json
import sys
from pathlib import Path

WIDTH, HEADS, HIDDEN = 16, 2, 32
# The bytes, and room for Llama 3's special tokens, whose numbers are fixed.
VOCABULARY = 128_256


def dataset(directory: Path) -> None:
    arrow, parquet = importlib.import_module("pyarrow"), importlib.import_module("pyarrow.parquet")
    (directory / "data").mkdir(parents=True)
    rows = [{"input": f"{number} + 1", "output": str(number + 1)} for number in range(8)]
    parquet.write_table(arrow.Table.from_pylist(rows), directory / "data/train.parquet")


def model(directory: Path) -> None:
    torch, safetensors = importlib.import_module("torch"), importlib.import_module("safetensors.torch")
    (directory / "original").mkdir(parents=True)
    tokens = (f"{base64.b64encode(bytes([byte])).decode()} {byte}\n" for byte in range(256))
    (directory / "original/tokenizer.model").write_text("".join(tokens))
    config = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_key_value_heads": HEADS}
    (directory / "config.json").write_text(json.dumps(config))
    shapes: dict[str, tuple[int, ...]] = {
        "embed_tokens": (VOCABULARY, WIDTH),
        "norm": (WIDTH,),
        "layers.0.input_layernorm": (WIDTH,),
        "layers.0.post_attention_layernorm": (WIDTH,),
        "layers.0.mlp.gate_proj": (HIDDEN, WIDTH),
        "layers.0.mlp.up_proj": (HIDDEN, WIDTH),
        "layers.0.mlp.down_proj": (WIDTH, HIDDEN),
    } | {f"layers.0.self_attn.{part}_proj": (WIDTH, WIDTH) for part in "qkvo"}
    torch.manual_seed(0)
    weights = {f"model.{name}.weight": torch.randn(shape) / 10 for name, shape in shapes.items()}
    safetensors.save_file(weights, directory / "model.safetensors")


if __name__ == "__main__":
    {"dataset": dataset, "model": model}[sys.argv[1]](Path("/workspace") / sys.argv[1])
