"""A sentence encoder in ONNX form, with mean pooling. Everything here blocks."""

import hashlib
import os
from pathlib import Path

# Before the imports: ONNX Runtime and the Hub's client would both report on their use to their makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from wuphf_store.vectors import Vectors

_TOKENS = 256
# A text with more tokens for each letter is only being spelled out.
_SPELLED_OUT = 0.75
# Some models put any two texts at a cosine of 0.7, and others at 0. These tell where a model's zero is.
_UNRELATED = (
    "The invoice is due at the end of the month.",
    "Glaciers carve valleys over thousands of years.",
    "She tuned the violin before the concert.",
    "Restart the router to apply the update.",
    "Knead the dough until it is smooth.",
)


def find_file(model: str, name: str, cache: Path | None) -> Path:
    """In a folder, or on the Hub, which is not asked again about a file that has been fetched."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder / name
    cached = try_to_load_from_cache(model, name, cache_dir=cache)
    return Path(cached if isinstance(cached, str) else hf_hub_download(model, name, cache_dir=cache))


class Encoder:
    def __init__(self, model: str, file: str, cache: Path | None) -> None:
        weights, vocabulary = (find_file(model, name, cache) for name in (file, "tokenizer.json"))
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=_TOKENS), None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # More threads would spin between texts, and take the processor from searches.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        samples = np.array([self._vector(text) for text in _UNRELATED])
        self._zero = float((samples @ samples.T)[np.triu_indices(len(samples), 1)].mean())
        self.vectors = Vectors(_fingerprint(weights, vocabulary), samples.shape[1])

    def embed(self, text: str) -> str:
        """In pgvector's text form."""
        return str([round(part, 5) for part in self._vector(text).tolist()])

    def understands(self, text: str) -> bool:
        """To a model that lacks a script, all texts in it are alike."""
        tokens = len(self._tokenizer.encode(text, add_special_tokens=False).ids)
        return 0 < tokens <= _SPELLED_OUT * len("".join(text.split()))

    def similarity(self, cosine: float) -> float:
        return (cosine - self._zero) / (1 - self._zero)

    def cosine(self, similarity: float) -> float:
        return self._zero + similarity * (1 - self._zero)

    def _vector(self, text: str) -> NDArray[np.float32]:
        """One text at a time: in a quantised model, a vector would depend on the others in its batch."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._session.run(None, {name: given[name] for name in self._inputs})[0][
            0
        ].mean(0)
        return mean / np.linalg.norm(mean)


def _fingerprint(*files: Path) -> str:
    digests = hashlib.sha256()
    for file in files:
        with file.open("rb") as content:
            digests.update(hashlib.file_digest(content, "sha256").digest())
    return digests.hexdigest()[:16]
