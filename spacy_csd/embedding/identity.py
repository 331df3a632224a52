"""Telling encoders apart by what they are, whatever name or folder they came from."""

import hashlib
from collections.abc import Iterable

import torch

VALUES_PER_TENSOR = 64
# Format 1 recorded no window. Of the two default encoders we know it, and go on leaving it out.
USUAL_WINDOWS = {"6ec9b2d79e5f60ae": 256, "3d2c54acb31b433a": 128}


def fingerprint(
    weights: Iterable[tuple[str, torch.Tensor]], pooling: str, window: int | None = None
) -> str:
    """A short hash of the pooling and of values from across every weight tensor, and the window.

    Models store it, so it must not depend on tensors' names or order, which libraries change.
    """
    samples = []
    for name, tensor in weights:
        if "pooler" not in name:  # Unused, and random if the checkpoint lacks it.
            values = tensor.detach().flatten()
            sample = values[:: max(1, len(values) // VALUES_PER_TENSOR)]
            samples.append(sample.float().cpu().numpy().astype("<f4").tobytes())
    digest = hashlib.sha256(pooling.encode() + b"".join(sorted(samples))).hexdigest()[:16]
    return digest if window in (None, USUAL_WINDOWS.get(digest)) else f"{digest}-{window}"


def same_encoder(first: str, second: str) -> bool:
    """A fingerprint whose window is not known matches the same weights with any window."""
    shorter, longer = sorted((first, second), key=len)
    return shorter == longer or (longer.startswith(f"{shorter}-") and shorter not in USUAL_WINDOWS)
