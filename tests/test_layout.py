import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["indexer", "retrieval", "scoring", "tools"]


def nodes(layer):
    for path in (ROOT / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            yield path.relative_to(ROOT), node


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    imports = [(path, node) for path, node in nodes(layer) if isinstance(node, ast.ImportFrom) and node.module]
    outward = {node.module.split(".")[0] for path, node in imports if node.level == len(path.parts)}
    assert outward == set(LAYERS[: LAYERS.index(layer)])
    assert not [path for path, node in imports if node.module.startswith("byname")]


def imported_files(path, node):
    """The files that a relative import names: for each name its module, or else the one that it is taken from."""
    base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
    for name in node.names:
        places = (base / f"{name.name}.py", base / name.name / "__init__.py", Path(f"{base}.py"), base / "__init__.py")
        yield next(place for place in places if (ROOT / place).exists())


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = graphlib.TopologicalSorter()
    for layer in LAYERS:
        for path, node in nodes(layer):
            if isinstance(node, ast.ImportFrom) and node.level:
                graph.add(path, *imported_files(path, node))
    assert Path("indexer/store/state.py") in list(graph.static_order())  # which raises an error that names a circle


@pytest.mark.parametrize("layer", LAYERS[:3])
def test_the_library_never_prints(layer):
    assert not [path for path, node in nodes(layer) if isinstance(node, ast.Name) and node.id in ("print", "typer")]


def test_the_public_api_loads_neither_gensim_nor_scikit_learn():
    program = """
import importlib, sys
for name in ("indexer", "retrieval", "scoring", "scoring.stream", "scoring.triples"):
    package = importlib.import_module("byname." + name)
    assert package.__all__ and all(callable(getattr(package, exported)) for exported in package.__all__), name
import byname.tools.cli
print(sorted({"gensim", "sklearn"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_no_pattern_has_a_possessive_group():
    """Before 3.11.5, as on Debian 12, Python matches these wrongly. An atomic group does the same."""
    sources = (path for name in LAYERS for path in (ROOT / name).rglob("*.py"))
    assert not [path.name for path in sources if re.search(r"(?<![\\(])\)[*+?]\+", path.read_text("utf-8"))]
