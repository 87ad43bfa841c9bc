"""What the source imports is what `pyproject.toml` asks for."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Uvicorn and torch.onnx load them.
NEVER_IMPORTED = {"httptools", "onnxscript"}
MAY_BE_ABSENT = {
    "PySide6": ["PySide6-Essentials"],
    "Xlib": ["python-xlib"],
    "objc": ["pyobjc-core"],
    "AppKit": ["pyobjc-framework-Cocoa"],
    "Quartz": ["pyobjc-framework-Quartz"],
}


def normalized(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = [*project["dependencies"], *extras["train"], *extras["cluster"], *extras["overlay"]]
    return {normalized(re.match(r"[\w.-]+", line)[0]) for line in lines}


def imported():
    modules = set()
    for path in (ROOT / "draftbot").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    packages = {module.partition(".")[0] for module in modules}
    libraries = packages_distributions() | MAY_BE_ABSENT
    return {
        normalized(libraries.get(package, [package])[0])
        for package in packages - sys.stdlib_module_names - {"draftbot"}
    }


def test_every_library_that_is_imported_is_declared():
    assert imported() - declared() == set()


def test_every_library_that_is_declared_is_used():
    assert declared() - imported() == NEVER_IMPORTED
