"""Makes Python import from the audit's copy whatever an editable install would import from the original."""

import os
import sys
from importlib.machinery import PathFinder

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "roots.txt"), encoding="utf-8") as roots:
    ORIGINAL, COPY = roots.read().split("\0")


def in_copy(path):
    """The same place in the copy. A virtualenv is only linked there, and so keeps its own path."""
    real = os.path.realpath(path)
    if not (real + os.sep).startswith(ORIGINAL + os.sep):
        return path
    moved = COPY + real[len(ORIGINAL) :]
    return moved if os.path.realpath(moved) != real and os.path.exists(moved) else path


class Redirect:
    """For installs that register a finder in place of a path, as those of setuptools do."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        later = sys.meta_path[sys.meta_path.index(cls) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or not spec.has_location or in_copy(spec.origin) == spec.origin:
            return spec
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, in_copy(spec.origin))


def run_the_hidden_sitecustomize():
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if os.path.abspath(path) != HERE])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


sys.path[:] = [in_copy(path) if path else path for path in sys.path]
sys.meta_path.insert(0, Redirect)
run_the_hidden_sitecustomize()
