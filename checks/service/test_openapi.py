"""The OpenAPI description is true of the service."""

import subprocess
from pathlib import Path

import pytest
import requests
import yaml
from helpers.product import BTK_SAMPLE, ROOT, SAMPLE, Json, python_tool, serving
from jsonschema import Draft202012Validator

DESCRIPTION = ROOT / "openapi.yaml"
API = yaml.safe_load(DESCRIPTION.read_text())
EVERY_KEY = "fps=1&normals=1&uvs=1&face_colors=1&bounds=1&root_motion=auto&loop=Walk&socket=root"


def post(route: str, query: str, file: Path) -> Json:
    with serving() as server:
        answer = requests.post(server.url(f"{route}?{query}"), data=file.read_bytes())
    assert answer.status_code == 200
    return dict(answer.json())


def test_schemathesis_finds_nothing(tmp_path: Path) -> None:
    config = Path(__file__).with_name("schemathesis.toml")
    tool = [str(python_tool("schemathesis")), "--config-file", str(config)]
    with serving() as server:
        flags = ["--url", server.url(""), "--checks", "all", "--max-examples", "40", "--seed", "1"]
        subprocess.run([*tool, "run", DESCRIPTION, *flags], check=True, cwd=tmp_path)


@pytest.mark.parametrize(
    ("route", "query", "file"),
    [
        ("/bake", EVERY_KEY, SAMPLE),
        ("/inspect", "", SAMPLE),
        ("/inspect", "", BTK_SAMPLE),
        ("/inspect", "", ROOT / "samples/pond.szs"),
        ("/preview", "shown=1", SAMPLE),
        ("/preview", "", ROOT / "samples/pond.szs"),
        ("/btk", "format=json", BTK_SAMPLE),
        ("/btk", "format=frames", BTK_SAMPLE),
    ],
)
def test_real_results_fit_their_schemas(route: str, query: str, file: Path) -> None:
    schema = API["paths"][route]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
    Draft202012Validator(schema | {"components": API["components"]}).validate(post(route, query, file))


def test_a_baked_document_has_exactly_the_described_keys() -> None:
    described = API["components"]["schemas"]["BakedDocument"]["properties"]
    assert set(post("/bake", EVERY_KEY, SAMPLE)) | {"warnings"} == set(described)
