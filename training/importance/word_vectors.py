"""Word vectors from the input embeddings of all-MiniLM-L6-v2 (Apache-2.0), which is downloaded once."""

from collections.abc import Sequence

import numpy as np
import safetensors
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"


def word_vectors(words: Sequence[str], width: int) -> np.ndarray:
    """Each word's pieces averaged, on the `width` main axes of the lot, at unit length."""
    with safetensors.safe_open(hf_hub_download(SOURCE, "model.safetensors"), "numpy") as tensors:
        table = tensors.get_tensor("embeddings.word_embeddings.weight")
    pieces = AutoTokenizer.from_pretrained(SOURCE)(list(words), add_special_tokens=False)["input_ids"]
    vectors = np.stack([table[ids or [0]].mean(axis=0) for ids in pieces])
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, :width]
    reduced = vectors @ axes
    return (reduced / np.maximum(np.linalg.norm(reduced, axis=1, keepdims=True), 1e-9)).astype(np.float32)
