"""Says when the checks had no corpus, since they then prove far less."""

import pytest
from helpers.product import CORPUS


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    if not CORPUS.exists():
        terminalreporter.write_line("There is no corpus: these checks ran on the samples alone, or were skipped.")
