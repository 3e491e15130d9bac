"""The large tagger: ModernBERT's lower layers, with a low-rank adapter (LoRA) and heads of our own."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from transformers import AttentionInterface, ModernBertConfig, ModernBertModel

from models.corrector.attention import packed_attention
from models.corrector.large_int8 import MAPS, Int8Layer
from models.corrector.network import Batch, Encoded, Tagger
from models.network.device import Arithmetic

ADAPTER_SCALE = 2  # A linear map's weight W becomes W + ADAPTER_SCALE * B @ A.
_EMBEDDINGS, _ROWS_AT_ONCE = "model.embeddings.tok_embeddings.weight", 4096


def _attention(
    _: nn.Module, queries: Tensor, keys: Tensor, values: Tensor, mask: None, *, lengths: list[int], **options: Any
) -> tuple[Tensor, None]:
    reach = options["sliding_window"] and options["sliding_window"] - 1
    return packed_attention(torch.cat([queries, keys, values]), lengths, reach)[None], None


AttentionInterface.register("copydesk_packed", _attention)


def read_tensor(folder: Path, name: str) -> Tensor:
    """The file is opened for each tensor, or all that had been read of it would stay in memory."""
    with safe_open(folder / "model.safetensors", "pt") as file:
        return file.get_tensor(name).to(torch.float32, copy=True)


def _read_embeddings(folder: Path, rows: int, width: int) -> Tensor:
    """In float16, and in parts: they are a quarter of the file."""
    table = torch.empty(rows, width, dtype=torch.float16)
    for first in range(0, rows, _ROWS_AT_ONCE):
        with safe_open(folder / "model.safetensors", "pt") as file:
            table[first : first + _ROWS_AT_ONCE] = file.get_slice(_EMBEDDINGS)[first : min(first + _ROWS_AT_ONCE, rows)]
    return table


def load_encoder(
    folder: Path,
    layers: int | None = None,
    adapter: Mapping[str, Tensor] | None = None,
    arithmetic: Arithmetic | None = None,
    embeddings: nn.Embedding | None = None,
) -> ModernBertModel:
    """The first `layers`, or all, with the adapter merged in. It may share the `embeddings` of another.

    In int8, each layer is quantised as it is read, to spare memory.
    """
    config = ModernBertConfig.from_json_file(folder / "config.json")
    config.layer_types = list(config.layer_types or ())[:layers]
    config.num_hidden_layers, config._attn_implementation = len(config.layer_types), "copydesk_packed"
    with torch.device("meta"):
        encoder = ModernBertModel(config)
    encoder.rotary_emb = type(encoder.rotary_emb)(config)

    def read(name: str) -> Tensor:
        weight = read_tensor(folder, f"model.{name}.weight")
        if adapter and f"{name}.lora_A" in adapter:
            weight.addmm_(adapter[f"{name}.lora_B"], adapter[f"{name}.lora_A"], alpha=ADAPTER_SCALE)
        return weight

    if embeddings is None:
        embeddings = nn.Embedding.from_pretrained(_read_embeddings(folder, config.vocab_size, config.hidden_size))
    encoder.set_input_embeddings(embeddings)
    if arithmetic and arithmetic.int8:
        for at, layer in enumerate(encoder.layers):
            encoder.layers[at] = Int8Layer(layer, {name: read(f"layers.{at}.{name}") for name in MAPS}, arithmetic.half)
    for name, part in encoder.named_modules():
        if isinstance(part, nn.Linear | nn.LayerNorm):
            part.weight = nn.Parameter(read(name), False)
    return encoder.eval()


def run_encoder(encoder: ModernBertModel, embedded: Tensor, positions: Tensor, lengths: list[int]) -> Tensor:
    """The last states of windows that are laid end to end."""
    no_masks = dict.fromkeys(encoder.config.layer_types or ())
    output = encoder(
        inputs_embeds=embedded[None], position_ids=positions[None], attention_mask=no_masks, lengths=lengths
    )
    return output.last_hidden_state[0]


def norms_of(encoder: nn.Module) -> Iterator[tuple[str, nn.LayerNorm]]:
    """They are trained with the adapter, and stored with it."""
    return ((name, part) for name, part in encoder.named_modules() if isinstance(part, nn.LayerNorm))


class LargeTagger(Tagger):
    def __init__(self, encoder: ModernBertModel, tags_per_head: Sequence[int]) -> None:
        super().__init__(encoder.config.hidden_size, tags_per_head)
        self.encoder = encoder

    def embed(self, pieces: Tensor) -> Tensor:
        return self.encoder.get_input_embeddings()(pieces).float()

    def encode(self, embedded: Tensor, batch: Batch) -> Encoded:
        states = run_encoder(self.encoder, embedded, batch.positions, batch.lengths)
        return Encoded(states, torch.arange(len(batch.starts), device=states.device))

    def own_state(self) -> dict[str, Tensor]:
        """All that is stored besides the adapter. The rest comes from the hub."""
        norms = {f"encoder.{name}.weight": norm.weight for name, norm in norms_of(self.encoder)}
        return norms | {key: tensor for key, tensor in self.state_dict().items() if not key.startswith("encoder.")}
