"""Exact search by inner product, on the device in use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ufer.models.encoder import Vectors
from ufer.models.hardware import get_torch_device, retry_on_oom
from ufer.runtime.batching import split_chunks

_QUERY_BATCH_SIZE = 256  # queries

Neighbors = tuple[Vectors, NDArray[np.int64]]


class NearestNeighborIndex:
    """Holds some keys: (keys, width)."""

    def __init__(self, keys: Vectors) -> None:
        self._keys: Any = keys
        if get_torch_device() != "cpu":
            import torch

            self._keys = torch.from_numpy(keys).to(get_torch_device())

    def find_nearest(self, queries: Vectors, count: int) -> Neighbors:
        """Return each query's highest products and their keys, best first: (queries, count)."""

        def search(rows: list[int]) -> list[Neighbors]:
            run = (
                self._search_with_numpy
                if isinstance(self._keys, np.ndarray)
                else self._search_with_pytorch
            )
            return [run(queries[rows], count)]

        parts = split_chunks(range(len(queries)), _QUERY_BATCH_SIZE)
        products, keys = zip(
            *(f for rows in parts for f in retry_on_oom(search, rows)), strict=True
        )
        return np.concatenate(products), np.concatenate(keys)

    def _search_with_numpy(self, queries: Vectors, count: int) -> Neighbors:
        products = queries @ self._keys.T
        keys = np.argpartition(products, -count, axis=1)[:, -count:]
        keys = np.take_along_axis(keys, np.argsort(-np.take_along_axis(products, keys, 1)), 1)
        return np.take_along_axis(products, keys, 1), keys

    def _search_with_pytorch(self, queries: Vectors, count: int) -> Neighbors:
        products, keys = (self._keys.new_tensor(queries) @ self._keys.T).topk(count)
        return products.cpu().numpy(), keys.cpu().numpy()
