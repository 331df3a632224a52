"""A few tiny networks, averaged, that give each row of a sequence a score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import dropout, pad

VECTOR_DROPOUT, HIDDEN_DROPOUT = 0.5, 0.2
# In standard deviations. A text unlike any in training must not drive a score to infinity.
FEATURE_LIMIT = 6


class Rows(NamedTuple):
    features: np.ndarray
    vectors: np.ndarray  # Squeezed into a few numbers first. It may have no columns.


@dataclass(frozen=True, eq=False)
class Network:
    """Each weight array has an axis for the members, and a last row for the bias."""

    mean: np.ndarray
    scale: np.ndarray
    squeeze: np.ndarray  # members x width x few, without a bias
    first: np.ndarray
    context: np.ndarray  # Layer i looks 2**i rows back and ahead. There may be none.
    last: np.ndarray

    @cached_property
    def _weights(self) -> list[torch.Tensor]:
        return [torch.tensor(part) for part in (self.squeeze, self.first, self.context, self.last)]

    def __call__(self, rows: Rows) -> np.ndarray:
        inputs = (standardize(rows.features, self.mean, self.scale), rows.vectors)
        features, vectors = (torch.tensor(part[None], dtype=torch.float32) for part in inputs)
        with torch.inference_mode():
            scores = forward(self._weights, features, vectors, torch.ones(features.shape[:2]))
        return scores.mean(dim=0)[0].double().numpy()


def standardize(features: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return ((features - mean) / scale).clip(-FEATURE_LIMIT, FEATURE_LIMIT)


def forward(
    weights: Sequence[torch.Tensor],
    features: torch.Tensor,
    vectors: torch.Tensor,
    mask: torch.Tensor,
    training: bool = False,
) -> torch.Tensor:
    """From sequences x rows x columns to members x sequences x rows."""
    squeeze, first, context, last = weights
    kept = dropout(vectors, VECTOR_DROPOUT, training)
    squeezed = torch.einsum("srw,mwf->msrf", kept, squeeze)
    inputs = torch.cat([features.expand(len(first), -1, -1, -1), squeezed], dim=-1)
    hidden, n_rows = _affine(inputs, first).relu() * mask[..., None], mask.shape[1]
    for index, layer in enumerate(context):
        reach = 2**index
        padded = pad(dropout(hidden, HIDDEN_DROPOUT, training), (0, 0, reach, reach))
        around = [padded[:, :, shift : shift + n_rows] for shift in (0, reach, 2 * reach)]
        hidden = (hidden + _affine(torch.cat(around, dim=-1), layer).relu()) * mask[..., None]
    return _affine(dropout(hidden, HIDDEN_DROPOUT, training), last)[..., 0]


def _affine(inputs: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    flat = torch.baddbmm(weights[:, -1:], inputs.flatten(1, 2), weights[:, :-1])
    return flat.unflatten(1, inputs.shape[1:3])
