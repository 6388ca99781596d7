"""Gives `python -m unittest` the tests of a selection, through the `load_tests` protocol.

unittest's own discovery would pass over a folder of tests that has no `__init__.py`.
"""

import importlib
import importlib.util
import inspect
import json
import os
import sys
import unittest

with open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "plan.json"), encoding="utf-8") as stream:
    PLAN = json.load(stream)


def load_module(path):
    folder, name = os.path.split(os.path.splitext(path)[0])
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = package + "." + name
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = importlib.import_module(name)
    if os.path.samefile(module.__file__, path):
        return module
    # Another folder has a test file of the same name.
    spec = importlib.util.spec_from_file_location("%s_%d" % (name, len(sys.modules)), path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def needs_pytest(module):
    """unittest would pass over `def test_total():` without a word."""
    for name, value in vars(module).items():
        if getattr(value, "__module__", None) != module.__name__:
            continue
        if inspect.isfunction(value) and name.startswith("test") and name != "test_suite":
            return True
        if inspect.isclass(value) and name.startswith("Test") and not issubclass(value, unittest.TestCase):
            if not value.__subclasses__() and any(member.startswith("test") for member in dir(value)):
                return True
    return False


def cases_of(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from cases_of(test)
        else:
            yield test


def raising(error, path):
    def load():
        raise error

    return unittest.FunctionTestCase(load, description=os.path.relpath(path))


def load_tests(loader, tests, pattern):
    for run in PLAN["files"]:
        path = os.path.join(PLAN["root"], *run["file"].split("/"))
        try:
            module = load_module(path)
            if needs_pytest(module):
                raise RuntimeError("this file has tests that only pytest can run. Install pytest.")
        except Exception as error:
            tests.addTest(raising(error, path))
            continue
        found = loader.loadTestsFromModule(module, pattern=pattern or "test*.py")
        skipped = {tuple(name) for name in run["skipped"]}
        if skipped and not hasattr(module, "load_tests"):
            found = [case for case in cases_of(found) if (type(case).__name__, case._testMethodName) not in skipped]
        tests.addTests(found)
    return tests
