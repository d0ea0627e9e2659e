"""The OpenAPI description and the JSON Schema are true of the service."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import requests
import yaml
from jsonschema import Draft202012Validator
from product import CORPUS, ROOT, SAMPLE, framekiln, serving

LAVA = ROOT / "samples/lava.btk.json"
EVERYTHING = "fps=1&normals=1&uvs=1&face_colors=1&bounds=1&root_motion=auto&loop=Walk"


def test_schemathesis_finds_nothing(tmp_path: Path) -> None:
    with serving() as server:
        tool = [
            str(Path(sys.executable).with_name("schemathesis")),
            "--config-file",
            str(ROOT / "checks/schemathesis.toml"),
        ]
        flags = ["--url", server.url(""), "--checks", "all", "--max-examples", "40", "--seed", "1"]
        subprocess.run([*tool, "run", str(ROOT / "openapi.yaml"), *flags], check=True, cwd=tmp_path)


@pytest.mark.parametrize(
    ("route", "query", "file"),
    [("/bake", EVERYTHING, SAMPLE), ("/inspect", "", SAMPLE), ("/inspect", "", LAVA)]
    + [("/btk", f"format={name}", LAVA) for name in ("json", "frames")],
)
def test_real_results_fit_their_schemas(route: str, query: str, file: Path) -> None:
    api = yaml.safe_load((ROOT / "openapi.yaml").read_text())
    schema = api["paths"][route]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
    with serving() as server:
        result = requests.post(server.url(f"{route}?{query}"), data=file.read_bytes()).json()
    Draft202012Validator(schema | {"components": api["components"]}).validate(result)
    if route == "/bake":
        assert set(result) | {"warnings"} == set(api["components"]["schemas"]["BakedDocument"]["properties"])


def test_the_btk_schema_takes_real_files_and_finds_mistakes() -> None:
    validator = Draft202012Validator(json.loads((ROOT / "btk.schema.json").read_text()))
    for text in [LAVA.read_bytes(), *(framekiln("btk", file, "-") for file in CORPUS.glob("btk/real/*.btk"))]:
        validator.validate(json.loads(text))
    for mistake in ({"scale_u": [[1]]}, {"center": [1, 2]}, {"material_texture_index": 256}, {"material_name": 1}):
        assert not validator.is_valid({"duration": 1, "animations": [{"material_name": "a"} | mistake]})
    assert not validator.is_valid({"animations": []})
