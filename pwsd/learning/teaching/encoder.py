"""A frozen transformer, which turns a target in its context into a vector."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import batched

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from pwsd.errors import ModelError
from pwsd.learning.teaching.windows import Window

_LAST_LAYERS = 4
_WINDOWS_AT_ONCE = 32
_MOST_TOKENS = 256
_TURN = threading.Lock()  # PyTorch uses all cores, or the one device, so workers' threads take turns.


class Encoder:
    def __init__(self, name: str) -> None:
        """`name` is a model's on the Hugging Face hub, or a folder."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            # Pickled weights could run code, and so could an attention kernel that the model's configuration names.
            model = transformers.AutoModel.from_pretrained(
                name, trust_remote_code=False, use_safetensors=True, attn_implementation="eager", dtype=torch.float32
            )
            self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
            self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
            self._model = (model.get_encoder() if model.config.is_encoder_decoder else model).to(self._device).eval()
            self._batch([Window("A ", "test", ".")])
        except Exception as error:  # The libraries raise many kinds.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise ModelError(
                f"The teacher {name} cannot be loaded ({cause}); give the name or folder of a text model that has "
                "safetensors weights and no code of its own, such as google-bert/bert-base-cased."
            ) from None

    @cached_property
    def sha256(self) -> str:
        """Leave out the pooler: no vector depends on it, and where the files lack one it is random."""
        digest = hashlib.sha256()
        for name, weights in self._model.state_dict().items():
            digest.update(b"" if name.startswith("pooler.") else weights.cpu().contiguous().numpy())
        return digest.hexdigest()

    def vectors(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """Return [window, dimension]: the mean of the last layers, over the target's tokens."""
        with _TURN:
            return np.concatenate([self._batch(some) for some in batched(windows, _WINDOWS_AT_ONCE, strict=False)])

    @torch.inference_mode()
    def _batch(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        tokens = self._tokenizer(
            list(map("".join, windows)),
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        starts, ends = tokens.pop("offset_mapping").unbind(-1)
        start = torch.tensor([[len(window.before)] for window in windows])
        is_target = (ends > start) & (starts < start + torch.tensor([[len(window.target)] for window in windows]))
        layers = self._model(**tokens.to(self._device), output_hidden_states=True).hidden_states[-_LAST_LAYERS:]
        shares = (is_target / is_target.sum(1, keepdim=True).clamp(min=1)).to(self._device)
        return torch.einsum("wtd,wt->wd", torch.stack(layers).mean(0), shares).cpu().numpy()


_cached = cache(Encoder)


def encoder_named(name: str) -> Encoder:
    with _TURN:
        return _cached(name)
