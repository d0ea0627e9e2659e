"""The ways in which the product reaches its users: cargo, an image, and manifests."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from product import BINARY, ROOT, SAMPLE, framekiln, serving


def run(*command: object, cwd: Path = ROOT) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, cwd=cwd, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


def assert_it_works(*launcher: object) -> None:
    with serving(launcher=launcher) as server:
        assert "Drop a file" in requests.get(server.url("/")).text
        for route, name in (("bake", SAMPLE.name), ("btk", "lava.btk.json")):
            answer = requests.post(server.url(f"/{route}"), data=requests.get(server.url(f"/samples/{name}")).content)
            assert answer.content == framekiln(route, SAMPLE.with_name(name), "--out", "-")


@pytest.mark.parametrize("origin", ["archive", "git"])
def test_cargo_install_gives_a_binary_that_works_anywhere(
    origin: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    source: list[object] = ["--git", ROOT.as_uri(), "framekiln"]
    if origin == "archive":
        run("cargo", "package", "--quiet", "--no-verify", "--allow-dirty", "--target-dir", tmp_path)
        run("tar", "xf", next(tmp_path.glob("package/*.crate")), cwd=tmp_path)
        source = ["--path", next(tmp_path.glob("framekiln-*"))]
    # The debug profile, in a folder that is kept, spares a second and a third optimized build.
    run(
        "cargo",
        "install",
        "--quiet",
        "--debug",
        "--locked",
        "--root",
        tmp_path,
        "--target-dir",
        ROOT / "target/installs",
        *source,
    )
    monkeypatch.chdir(tmp_path)
    assert_it_works(tmp_path / "bin/framekiln")


@pytest.mark.skipif(os.geteuid() != 0, reason="buildah and chroot need root")
def test_the_images_last_stage_serves_as_its_user(tmp_path: Path) -> None:
    """FRAMEKILN must be a static binary, as the build stage makes it."""
    context, dockerfile = tmp_path / "context", (ROOT / "Dockerfile").read_text()
    context.mkdir()
    shutil.copy(BINARY, context / "framekiln")
    (context / "Dockerfile").write_text(dockerfile[dockerfile.index("FROM scratch") :].replace("--from=build ", ""))
    buildah = ("buildah", "--root", tmp_path / "store", "--runroot", tmp_path / "run", "--storage-driver", "vfs")
    run(*buildah, "build", "--isolation", "chroot", "--format", "docker", "--tag", "framekiln", context)
    config = json.loads(run(*buildah, "inspect", "--type", "image", "framekiln"))["Docker"]["config"]
    root = Path(run(*buildah, "mount", run(*buildah, "from", "--pull-never", "framekiln")))
    assert [path.name for path in root.iterdir()] == ["framekiln"] and not config["User"].startswith("0")

    inside = ("chroot", f"--userspec={config['User']}", root)
    assert_it_works("env", *config["Env"], *inside, *config["Entrypoint"])
    with serving() as server:
        run("env", f"FRAMEKILN_ADDRESS={server.address}", *inside, *config["Healthcheck"]["Test"][1:])


def test_the_manifests_validate() -> None:
    run(
        Path(sys.executable).with_name("kubernetes-validate"),
        "--strict",
        *sorted(ROOT.glob("deploy/kubernetes/*.yaml")),
    )
    run("docker-compose", "--file", ROOT / "compose.yaml", "config", "--quiet")
