"""Narrows a pytest run to a selection. PYTEST_DONT_REWRITE

pytest collects as it would for the whole suite, and this plugin prunes the walk. Naming the files as arguments would
not do: that overrides `collect_ignore`, and makes a test module of a file that is there for its doctests.
"""

import fnmatch
import functools
import json
import os

import pytest

HERE = os.path.dirname(os.path.abspath(__file__))

with open(os.path.join(HERE, "plan.json"), encoding="utf-8") as stream:
    PLAN = json.load(stream)


def canonical(*parts):
    return os.path.normcase(os.path.realpath(os.path.join(*map(str, parts))))


def read_plan():
    skipped, folders = {}, set()
    for run in PLAN["files"]:
        names = {tuple(name) for name in run["skipped"]}
        path = canonical(PLAN["root"], run["file"])
        # Two paths can be one file, through a symlink.
        skipped[path] = skipped.get(path, names) & names
        parts = run["file"].split("/")
        folders.update(canonical(PLAN["root"], *parts[:depth]) for depth in range(len(parts)))
    return skipped, folders


ROOT = canonical(PLAN["root"]) + os.sep
SKIPPED, FOLDERS = read_plan()
# One shard of a full run takes all that pytest finds, but for the paths that belong to other shards and suites.
OTHERS = {canonical(PLAN["root"], path) for path in PLAN["others"]}
RANKS = {canonical(PLAN["root"], run["file"]): run.get("rank", 0) for run in PLAN["files"]}
THEIRS = {canonical(PLAN["root"], path) for path in PLAN["theirs"]}


def folders_of_collectors(paths):
    """A `conftest.py` among the tests stands for those that it makes of the files below it."""
    return tuple(os.path.dirname(path) + os.sep for path in paths if os.path.basename(path) == "conftest.py")


COLLECTORS = folders_of_collectors(SKIPPED)
ALL_COLLECTORS = folders_of_collectors(OTHERS)


def may_be_collected(path, folders):
    if not path.startswith(folders) or path in THEIRS:
        return False
    return not any(fnmatch.fnmatch(os.path.basename(path), pattern) for pattern in PLAN["modules"])


def is_unselected(path):
    """What lies outside the repository, such as an installed copy of the tests, was not ruled out."""
    if may_be_collected(path, COLLECTORS):
        return False
    if OTHERS and path not in OTHERS:
        return may_be_collected(path, ALL_COLLECTORS) and not os.path.isdir(path)
    return path.startswith(ROOT) and path not in SKIPPED and path not in FOLDERS and "site-packages" not in path


def name_of(item):
    groups = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return (*groups, getattr(item, "originalname", None) or item.name)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    for words in (args, early_config.known_args_namespace.file_or_dir):
        for path in PLAN["named"]:
            if path in words:
                words.remove(path)
        words.extend(PLAN["starts"])


def pytest_configure(config):
    """Part of a suite cannot reach the coverage that pytest-cov demands of all of it."""
    coverage = config.pluginmanager.get_plugin("_cov")
    if coverage and not PLAN["keepsThreshold"]:
        coverage.options.cov_fail_under = 0


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session):
    """A test that starts a pytest of its own must not pass this plugin on, while xdist's controller must."""
    if session.config.pluginmanager.has_plugin("dsession"):
        return
    for name, separator, ours in (("PYTEST_PLUGINS", ",", __name__), ("PYTHONPATH", os.pathsep, HERE)):
        rest = [part for part in os.environ.pop(name, "").split(separator) if part != ours]
        if any(rest):
            os.environ[name] = separator.join(rest)


def prune(path):
    # Before pytest 8, ignoring `__init__.py` drops its whole package.
    if os.path.basename(str(path)) != "__init__.py" and is_unselected(canonical(path)):
        return True
    return None


if int(pytest.__version__.split(".")[0]) >= 7:

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(collection_path):
        return prune(collection_path)

else:

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(path):
        return prune(path)


@functools.lru_cache(maxsize=None)
def canonical_file(path):
    return canonical(path)


def path_of(item):
    return canonical_file(getattr(item, "path", None) or item.fspath)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Files are put in order first, so that a plugin which needs an order of its own has the last word."""
    items.sort(key=lambda item: RANKS.get(path_of(item), 0))
    yield
    kept, dropped = [], []
    for item in items:
        path = path_of(item)
        is_ruled_out = is_unselected(path) or name_of(item) in SKIPPED.get(path, ())
        (dropped if is_ruled_out else kept).append(item)
    if dropped:
        items[:] = kept
        config.hook.pytest_deselected(items=dropped)


def pytest_sessionfinish(session, exitstatus):
    """The project's own `-m` or `collect_ignore` may leave nothing of a selection, which is no failure."""
    if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK
