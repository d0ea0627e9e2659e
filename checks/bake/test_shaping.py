"""What the choosing and shaping options promise, on the sample and across the corpus.

Where a model has nothing that an option could apply to, the test says what must happen instead.
"""

from pathlib import Path

import numpy as np
import pytest
from helpers.documents import (
    Array,
    corner_positions,
    frames,
    largest_difference,
    last_frame_from_skin_block,
    rows,
    signed_volume,
)
from helpers.product import SAMPLE, Json, bake, corpus_models, inspect

# The frame rate is lowered until all frames together have about so many vertices, so that the whole corpus is quick.
MOST_VERTICES = 300_000
# What a frame costs beside its vertices, counted in vertices.
FRAME_OVERHEAD = 100
DEFAULT_FPS = 20
# For a shorter clip, three frames would need more than the highest frame rate, or nearly so.
SHORTEST_LOOP_SECONDS = 0.01


class Baseline:
    """A model, and the plain bake that others are compared with."""

    def __init__(self, model: Path) -> None:
        self.model = model
        self.info = inspect(model)
        all_vertices = self.info["frames"] * (self.info["vertices"] + FRAME_OVERHEAD)
        self.fps = DEFAULT_FPS * min(1, MOST_VERTICES / all_vertices)
        self.document = self.bake("--bounds")
        self.frames = frames(self.document)
        self.clips = self.document["animationClips"]

    def bake(self, *flags: str) -> Json:
        """At the same frame rate and scale."""
        return bake(self.model, "--fps", self.fps, "--scale", self.info["qscale"], "--legacy=false", *flags)

    def assert_matches_nothing(self, option: str) -> None:
        with pytest.raises(RuntimeError, match=option):
            self.bake(f"--{option}=*")


@pytest.fixture(scope="module", params=[SAMPLE, *corpus_models()], ids=lambda path: path.parent.name)
def baseline(request: pytest.FixtureRequest) -> Baseline:
    return Baseline(request.param)


def test_the_clips_cover_the_frames_and_have_exact_bounds(baseline: Baseline) -> None:
    rest_pose_frames = 0 if baseline.clips else 1
    assert sum(clip["frameCount"] for clip in baseline.clips) + rest_pose_frames == len(baseline.frames)
    assert baseline.frames.shape[1] == baseline.info["vertices"]
    if baseline.frames.size == 0:
        return
    for clip in baseline.clips:
        own = baseline.frames[clip["startFrame"] : clip["endFrame"] + 1]
        assert clip["bounds"] == {"min": own.min(axis=(0, 1)).tolist(), "max": own.max(axis=(0, 1)).tolist()}


def test_a_chosen_clip_has_the_frames_of_the_whole_bake(baseline: Baseline) -> None:
    if not baseline.clips:
        baseline.assert_matches_nothing("clip")
        return
    chosen = baseline.bake(f"--clip={baseline.info['clips'][-1]['pattern']}")
    assert np.array_equal(frames(chosen), baseline.frames[baseline.clips[-1]["startFrame"] :])


def test_a_chosen_node_has_the_vertices_of_the_whole_bake(baseline: Baseline) -> None:
    if not baseline.info["nodes"]:
        assert baseline.document["parts"] == []
        return
    node = baseline.info["nodes"][-1]
    chosen = baseline.bake(f"--node={node['pattern']}")
    chosen_nodes = {part["node"] for part in chosen["parts"]}
    assert node["index"] in chosen_nodes
    parts = [part for part in baseline.document["parts"] if part["node"] in chosen_nodes]
    vertices = np.concatenate([part["firstVertex"] + np.arange(part["vertexCount"]) for part in parts])
    assert np.array_equal(frames(chosen), baseline.frames[:, vertices])


def test_frames_plus_root_motion_are_the_plain_frames(baseline: Baseline) -> None:
    in_place = baseline.bake("--root-motion", "auto")
    moved = frames(in_place) + rows(in_place["rootMotion"])[:, None]
    assert largest_difference(moved, baseline.frames) <= 1


def test_welding_moves_no_corner(baseline: Baseline) -> None:
    welded = baseline.bake("--weld", "--face-colors")
    assert np.array_equal(corner_positions(welded), corner_positions(baseline.document))


def test_mirrored_axes_keep_the_volume_and_the_skin_block_follows(baseline: Baseline) -> None:
    def mirror(positions: Array) -> Array:
        return np.array(positions[..., [2, 0, 1]] * [-1, 1, 1])

    mirrored = baseline.bake("--axes", "-z,x,y")
    assert largest_difference(frames(mirrored), mirror(baseline.frames)) <= 1
    assert signed_volume(mirrored) == pytest.approx(signed_volume(baseline.document), rel=1e-3, abs=1e3)
    if "skin" in baseline.document and baseline.frames.size:
        expected = mirror(last_frame_from_skin_block(baseline.document))
        assert largest_difference(last_frame_from_skin_block(mirrored), expected) < 0.01


def test_a_looped_clip_is_evenly_spaced(baseline: Baseline) -> None:
    """Its frames are those of a plain bake at the rate that divides it evenly, without the last."""
    clips = baseline.info["clips"]
    if not clips:
        baseline.assert_matches_nothing("loop")
        return

    def bake_clip(clip: Json, *flags: object) -> Array:
        return frames(bake(baseline.model, f"--clip={clip['pattern']}", "--legacy=false", "--skin=false", *flags))

    clip = next((clip for clip in clips if clip["durationSeconds"] > SHORTEST_LOOP_SECONDS), None)
    if clip is None:
        assert len(bake_clip(clips[0], "--loop=*")) == 1
        return
    # 3.3 frames are rounded to 3.
    looped = bake_clip(clip, "--loop=*", "--fps", 3.3 / clip["durationSeconds"])
    plain = bake_clip(clip, "--fps", 3 / clip["durationSeconds"])
    assert largest_difference(looped, plain[:3]) <= 1
