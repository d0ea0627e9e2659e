"""Reads a baked JSON document into numpy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.product import Json

Array = NDArray[Any]


def frames(document: Json) -> Array:
    """The positions, by frame, vertex and axis."""
    by_axis = np.array([[frame["vx"], frame["vy"], frame["vz"]] for frame in document["frames"]])
    return by_axis.transpose(0, 2, 1)


def rows(arrays: dict[str, list[int]]) -> Array:
    """An object of parallel arrays, such as `faces`, with one row for each item."""
    return np.array(list(arrays.values()), dtype=np.int64).T


def corner_positions(document: Json) -> Array:
    """By frame, face, corner and axis."""
    return frames(document)[:, rows(document["faces"])]


def signed_volume(document: Json) -> float:
    """Six times the volume of the first frame. It is negative if the faces point inward."""
    corners = corner_positions(document)[0].astype(float)
    return float(np.linalg.det(corners).sum())


def last_frame_from_skin_block(document: Json) -> Array:
    """Skins the bind positions as a runtime would."""
    skin = document["skin"]
    joint_matrices = np.array(skin["jointMatrices"][-1]).reshape(-1, 4, 4)
    slot_matrices = joint_matrices[np.array(skin["weights"]["joints"])]
    homogeneous = np.pad(skin["bindPositions"], ((0, 0), (0, 1)), constant_values=1)
    # For each vertex v, the sum over its slots s of weight × matrix × position.
    skinned = np.einsum("vs,vsij,vj->vi", skin["weights"]["weights"], slot_matrices, homogeneous)
    return np.array(skinned[:, :3] * document["qscale"])


def largest_difference(actual: Array, expected: Array) -> float:
    """Between arrays of one shape; 0 if they are empty."""
    assert actual.shape == expected.shape
    return float(np.abs(actual - expected).max(initial=0))
