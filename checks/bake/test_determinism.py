"""The same input gives the same bytes."""

import subprocess

import pytest
from helpers.marks import needs_corpus
from helpers.product import SAMPLE, corpus_models, framekiln, serving

SIMD_LEVELS = ("baseline", "sse4.2", "avx2")


@needs_corpus
def test_the_bytes_do_not_depend_on_threads_simd_or_interface() -> None:
    with serving() as server:
        for model in corpus_models():
            command = ("bake", model, "-o", "-", "--fps", 2, "--normals")
            expected = framekiln(*command, "--threads", 7)
            for level in SIMD_LEVELS:
                output = framekiln(*command, "--threads", 1, environment={"FRAMEKILN_SIMD": level})
                assert output == expected, (model, level)

            files = [f'-Ffile=@"{path}"' for path in model.parent.rglob("*") if path.is_file()]
            served = subprocess.check_output(["curl", "-fsS", *files, server.url("/bake?fps=2&normals=1")])
            assert served == expected, model


@pytest.mark.parametrize("picture", ["png", "gif"])
def test_a_picture_does_not_depend_on_threads_or_simd(picture: str) -> None:
    command = ("bake", SAMPLE, "-o", "-", "--format", picture, "--size", 96)
    expected = framekiln(*command, "--threads", 7)
    for level in SIMD_LEVELS:
        assert framekiln(*command, "--threads", 1, environment={"FRAMEKILN_SIMD": level}) == expected, level
