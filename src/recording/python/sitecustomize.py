"""Starts the tracer before any code of the project, in pytest and in the Python processes that its tests start."""

import os
import sys


def run_shadowed_module():
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    here = os.path.dirname(os.path.abspath(__file__))
    spec = PathFinder.find_spec(__name__, [path for path in sys.path if os.path.abspath(path) != here])
    if spec and spec.loader:
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])


def start_tracer():
    """Its bytecode is kept, in the run's scratch folder, so that each child need not compile it again."""
    wish, sys.dont_write_bytecode = sys.dont_write_bytecode, sys.pycache_prefix is not None
    try:
        import whichtests_trace  # noqa: F401
    finally:
        sys.dont_write_bytecode = wish


if sys.version_info >= (3, 8):
    start_tracer()
    run_shadowed_module()
