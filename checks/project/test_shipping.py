"""The ways in which the product reaches its users: cargo, an image, and manifests."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import requests
from helpers.manual import run_examples
from helpers.product import BINARY, BTK_SAMPLE, ROOT, SAMPLE, framekiln, python_tool, serving


def run(*command: object, cwd: Path = ROOT) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    return subprocess.check_output(list(map(str, command)), cwd=cwd, text=True).strip()


def assert_it_works(*launcher: object) -> None:
    with serving(launcher=launcher) as server:
        assert "Drop a file" in requests.get(server.url("/")).text
        for route, sample in (("bake", SAMPLE), ("btk", BTK_SAMPLE)):
            embedded = requests.get(server.url(f"/samples/{sample.name}")).content
            answer = requests.post(server.url(f"/{route}"), data=embedded)
            assert answer.content == framekiln(route, sample, "--out", "-")


@pytest.mark.parametrize("origin", ["archive", "git"])
def test_cargo_install_gives_a_binary_that_works_anywhere(
    origin: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    source: list[object] = ["--git", ROOT.as_uri(), "framekiln"]
    if origin == "archive":
        run("cargo", "package", "--quiet", "--no-verify", "--allow-dirty", "--target-dir", tmp_path)
        run("tar", "xf", next(tmp_path.glob("package/*.crate")), cwd=tmp_path)
        source = ["--path", next(tmp_path.glob("framekiln-*"))]
    # The debug profile, in the folder of `cargo test`, spares building most dependencies again.
    quick_build = ("--debug", "--target-dir", ROOT / "target")
    run("cargo", "install", "--quiet", "--locked", "--root", tmp_path, *quick_build, *source)
    monkeypatch.chdir(tmp_path)
    assert_it_works(tmp_path / "bin/framekiln")
    run_examples(ROOT / "docs/recipes.md", tmp_path / "bin/framekiln", tmp_path / "recipes")


@pytest.mark.skipif(os.geteuid() != 0, reason="buildah and chroot need root")
def test_the_images_last_stage_serves_as_its_user(tmp_path: Path) -> None:
    """FRAMEKILN must be a static binary, as the build stage makes it."""
    context = tmp_path / "context"
    context.mkdir()
    shutil.copy(BINARY, context / "framekiln")
    dockerfile = (ROOT / "Dockerfile").read_text()
    last_stage = dockerfile[dockerfile.index("FROM scratch") :]
    (context / "Dockerfile").write_text(last_stage.replace("--from=build ", ""))

    buildah = ("buildah", "--root", tmp_path / "store", "--runroot", tmp_path / "run", "--storage-driver", "vfs")
    run(*buildah, "build", "--isolation", "chroot", "--format", "docker", "--tag", "framekiln", context)
    config = json.loads(run(*buildah, "inspect", "--type", "image", "framekiln"))["Docker"]["config"]
    container = run(*buildah, "from", "--pull-never", "framekiln")
    root = Path(run(*buildah, "mount", container))
    assert [path.name for path in root.iterdir()] == ["framekiln"]
    assert not config["User"].startswith("0")

    inside = ("chroot", f"--userspec={config['User']}", root)
    assert_it_works("env", *config["Env"], *inside, *config["Entrypoint"])
    # The first word is `CMD`.
    health_check = config["Healthcheck"]["Test"][1:]
    with serving() as server:
        run("env", f"FRAMEKILN_ADDRESS={server.address}", *inside, *health_check)


def test_the_manifests_validate() -> None:
    manifests = sorted(ROOT.glob("deploy/kubernetes/*.yaml"))
    assert manifests
    run(python_tool("kubernetes-validate"), "--strict", *manifests)
    run("docker-compose", "--file", ROOT / "compose.yaml", "config", "--quiet")
