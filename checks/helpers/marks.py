"""Marks for pytest."""

import pytest

from helpers.product import CORPUS

needs_corpus = pytest.mark.skipif(not CORPUS.exists(), reason="there is no corpus")
