"""Clips from other files, on real pairs. Bones are measured through `socket`, on each side apart."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from helpers.documents import Array
from helpers.marks import needs_corpus
from helpers.product import CORPUS, KNIGHT, bake, framekiln, inspect

pytestmark = needs_corpus

CLIPS = CORPUS / "clips"
MOST_DEGREES = 3
# As parts of a rig's height.
TOUCHING = 0.01
MOST_GROUND_ERROR = 0.05
MOST_LENGTH_CHANGE = 1e-4


@dataclass
class Humanoid:
    path: Path
    # The upper arm, lower arm and hand, then the upper leg, lower leg and foot. {} is the side.
    bones: str
    sides: tuple[str, str]
    # -1 if it faces -Z.
    facing: int = 1

    def names(self) -> list[str]:
        return [bone.format(side) for side in self.sides for bone in self.bones.split(",")]


def mixamo(path: Path) -> Humanoid:
    bones = ",".join(f"mixamorig:{{}}{bone}" for bone in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"))
    return Humanoid(path, bones, ("Left", "Right"))


SOURCES = [mixamo(CLIPS / "Hyperfy-jog/mp-jog.glb"), mixamo(CLIPS / "Hyperfy-flip/emote-flip.glb")]
MODELS = [
    mixamo(CLIPS / "Xbot/xbot.glb"),
    Humanoid(
        CLIPS / "Cryptovoxels/cryptovoxels.vrm",
        "{} arm,{} elbow,{} wrist,{} leg,{} knee,{} ankle",
        ("Left", "Right"),
        facing=-1,
    ),
    Humanoid(
        CORPUS / "gltf/M2M-sintel/human-sintel.glb",
        "upperarm_{},lowerarm_{},hand_{},thigh_{},calf_{},foot_{}",
        ("l", "r"),
    ),
    Humanoid(KNIGHT, "upperarm.{},lowerarm.{},hand.{},upperleg.{},lowerleg.{},foot.{}", ("l", "r")),
    Humanoid(
        CORPUS / "look/Sophia/sophia.glb",
        "DEF-upper_arm.{},DEF-forearm.{},DEF-hand.{},DEF-thigh.{},DEF-shin.{},DEF-foot.{}",
        ("L", "R"),
    ),
]


def places(model: Path, patterns: list[str], *flags: object) -> Array:
    """Where nodes are, by frame and node."""
    sockets = [f"--socket={pattern}" for pattern in patterns]
    document = bake(model, "--legacy=false", "--skin=false", *sockets, *flags)
    matrices = np.array([socket["matrices"] for socket in document["sockets"]])
    return np.array(matrices[:, :, [3, 7, 11]].swapaxes(0, 1))


def added(clips: Path) -> tuple[object, ...]:
    return ("--clips-from", clips, "--clip", clips.stem)


def limb_directions(joints: Array) -> Array:
    segments = np.diff(joints.reshape(len(joints), 4, 3, 3), axis=2)
    return np.array(segments / np.linalg.norm(segments, axis=-1, keepdims=True))


def assert_no_bone_changes_length(model: Path, clips: Path) -> None:
    """A joint that carries most of the others is the hips or above them, and travels."""
    info = inspect(model)
    joints = info["joints"]
    column = {joint["index"]: at for at, joint in enumerate(joints)}
    carried = dict.fromkeys(column, 1)
    for joint in reversed(joints):
        if joint["parent"] is not None:
            carried[joint["parent"]] += carried[joint["index"]]
    forks = [joint["parent"] for joint in joints]
    hips = next(index for index in column if forks.count(index) >= 3 and "root" not in joints[column[index]]["name"])
    bones = [joint for joint in joints if joint["parent"] is not None and carried[joint["index"]] < carried[hips]]
    assert len(bones) > 15

    positions = places(model, [joint["pattern"] for joint in joints], *added(clips))
    ends = positions[:, [column[bone["index"]] for bone in bones]]
    starts = positions[:, [column[bone["parent"]] for bone in bones]]
    changes = np.ptp(np.linalg.norm(ends - starts, axis=-1), axis=0) / info["size"][1]
    assert changes.max() < MOST_LENGTH_CHANGE, bones[changes.argmax()]["name"]
    assert np.ptp(positions, axis=0).max() > 0.1 * info["size"][1]


def without_clips(glb: Path, copy: Path) -> Path:
    data = glb.read_bytes()
    length = int.from_bytes(data[12:16], "little")
    document = json.loads(data[20 : 20 + length])
    del document["animations"]
    copy.write_bytes(
        data[:20] + json.dumps(document, separators=(",", ":")).encode().ljust(length) + data[20 + length :]
    )
    return copy


def test_the_knight_given_its_own_clips_has_the_same_bytes(tmp_path: Path) -> None:
    bare = without_clips(KNIGHT, tmp_path / "bare.glb")
    assert inspect(bare)["clips"] == []
    flags = ("--fps", 3, "--out", "-")
    assert framekiln("bake", bare, "--clips-from", KNIGHT, *flags) == framekiln("bake", KNIGHT, *flags)


@pytest.mark.parametrize("clips", ["Bitmoji-walk/walk.glb", "Bitmoji-jump/jump-flip.glb"])
def test_bitmoji_plays_its_clips(clips: str) -> None:
    assert_no_bone_changes_length(CLIPS / "Bitmoji/bitmoji.glb", CLIPS / clips)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.path.stem)
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.path.stem)
def test_a_retargeted_clip_keeps_its_limbs_and_its_footing(source: Humanoid, model: Humanoid, tmp_path: Path) -> None:
    theirs = places(source.path, source.names())
    ours = places(model.path, model.names(), *added(source.path))
    turned = ours * [model.facing, 1, model.facing]
    cosines = (limb_directions(theirs) * limb_directions(turned)).sum(axis=-1)
    degrees = np.degrees(np.arccos(cosines.min()))
    assert degrees < MOST_DEGREES

    # An ankle that is as low as it ever gets in the clip is on the ground. The model's is where it stands at rest.
    feet = [5, 11]
    their_heights = theirs[:, feet, 1] - theirs[:, feet, 1].min()
    their_height = np.ptp(theirs[0, :, 1])
    is_touching = their_heights < TOUCHING * their_height
    has_clips = inspect(model.path)["clips"]
    at_rest = without_clips(model.path, tmp_path / "bare.glb") if has_clips else model.path
    standing = places(at_rest, model.names())[0, feet, 1]
    ground_error = np.abs(ours[:, feet, 1] - standing)[is_touching].max() / inspect(model.path)["size"][1]
    print(f"{degrees:.2f} degrees; feet {ground_error:.1%} off")
    assert ground_error < MOST_GROUND_ERROR
    assert_no_bone_changes_length(model.path, source.path)
