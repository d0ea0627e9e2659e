"""What the sections are given, and the files that they make."""

import json
from dataclasses import dataclass
from pathlib import Path

from helpers.models import worm
from helpers.product import framekiln


@dataclass
class Inputs:
    scratch: Path
    models: list[Path]
    btks: list[Path]
    archives: list[Path]
    btk_peer: list[str]
    links: dict[str, str]
    """The URLs of other servers, by the name of the link to each."""

    def make_worm(self, name: str, **sizes: int) -> Path:
        path = self.scratch / f"{name}.glb"
        path.write_bytes(worm(**sizes).finish())
        return path

    def make_btk(self, name: str, animations: int, keys: int) -> Path:
        """Returns the BTK, and leaves its JSON beside it."""

        def animation(index: int) -> dict[str, object]:
            # The primes scatter the values, so that tracks do not share them.
            track = [[frame, (index * 7919 + frame * 31) % 1009 / 8, 0, 0] for frame in range(keys)]
            return {"material_name": f"m{index}", "scale_u": track, "rotation_w": track, "translation_v": track}

        text = self.scratch / f"{name}.json"
        text.write_text(json.dumps({"duration": keys, "animations": [animation(k) for k in range(animations)]}))
        binary = text.with_suffix(".btk")
        framekiln("btk", text, binary)
        return binary
