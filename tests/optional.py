"""Without the `train` or `cluster` extra, a test that turns out to need it is skipped."""

from importlib.util import find_spec

import pytest

_OPTIONAL = ("torch", "onnx", "matplotlib", "ray")
_SIGNS = ("No module named '{}'", "pip install {}")
_MISSING = [name for name in _OPTIONAL if find_spec(name) is None]


def _skip_if_needed(report):
    if not (report.failed and _MISSING):
        return report
    # The refusal of a command shows in the assertion about its exit code.
    text = report.longreprtext
    needed = [name for name in _MISSING if any(sign.format(name) in text for sign in _SIGNS)]
    if needed or ("torch" in _MISSING and ".[train]" in text):
        reason = f"needs {needed[0] if needed else 'torch'}"
        report.outcome, report.longrepr = "skipped", (report.fspath, 0, reason)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _skip_if_needed((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _skip_if_needed((yield))
