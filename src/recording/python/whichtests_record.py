"""Reports each test's result, and tells the tracer where tests and wide fixtures begin and end. PYTEST_DONT_REWRITE"""

import functools
import inspect
import itertools
import json
import os
import sys

import pytest

HERE = os.path.dirname(os.path.abspath(__file__))

with open(os.path.join(HERE, "plan.json"), encoding="utf-8") as stream:
    PLAN = json.load(stream)

ROOT = os.path.realpath(PLAN["root"])
log = {"names": {}, "reports": [], "broken": [], "tests": []}
serials = itertools.count()
# Absent when only results are wanted, and when Python was started without `site`: it would then have begun too late.
trace = sys.modules.get("whichtests_trace")


@functools.lru_cache(maxsize=None)
def repository_path(path):
    relative = os.path.relpath(str(path), ROOT)
    if relative.startswith(".."):
        relative = os.path.relpath(os.path.realpath(str(path)), ROOT)
    return relative.replace(os.sep, "/")


def pytest_itemcollected(item):
    groups = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    name = getattr(item, "originalname", None) or item.name
    log["names"][item.nodeid] = (repository_path(getattr(item, "path", None) or item.fspath), *groups, name)


def pytest_collectreport(report):
    if report.failed:
        log["broken"].append(report.nodeid.split("::")[0])


def pytest_runtest_logreport(report):
    # An expected failure is reported as skipped, though it ran and did what was expected.
    # One that calls `pytest.xfail()` has no mark, and ends there.
    has_run = report.skipped and hasattr(report, "wasxfail") and report.when == "call" and "xfail" in report.keywords
    outcome = "passed" if has_run else report.outcome
    log["reports"].append((report.nodeid, report.when, outcome, getattr(report, "duration", 0)))


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    if trace and session.config.pluginmanager.has_plugin("dsession"):
        # xdist's workers are no children of a test.
        trace.set_token(None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session):
    """A test that starts a pytest of its own must not pass this plugin on, while xdist's controller must."""
    if not session.config.pluginmanager.has_plugin("dsession"):
        rest = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name != __name__]
        if any(rest):
            os.environ["PYTEST_PLUGINS"] = ",".join(rest)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_sessionfinish(session, exitstatus):
    yield
    config = session.config
    if hasattr(config, "workerinput"):
        log["reports"] = []
    else:
        log["stopped"] = bool(session.shouldfail or session.shouldstop) or exitstatus not in (0, 1, 5)
        log["rootdir"] = repository_path(getattr(config, "rootpath", None) or config.rootdir)
    if trace:
        trace.set_token(None)
        numbers = {}

        def numbered(items):
            return [numbers.setdefault(item, len(numbers)) for item in list(items)]

        log["tests"] = [[nodeid, numbered(items)] for nodeid, items in log["tests"]]
        groups = {name: trace.complete(name, group) for name, group in list(trace.groups.items())}
        log["groups"] = [[name, numbered(items)] for name, items in {**groups, **trace.fixture_groups}.items()]
        log.update(outside=numbered(trace.outside), items=list(numbers))
        log.update(tokenEnds=trace.token_ends, spawnCounts=trace.spawn_counts)
    with open(os.path.join(HERE, "pytest-%d.json" % os.getpid()), "w", encoding="utf-8") as out:
        out.write(json.dumps(log))


def group_of(fixture):
    return "group fixture %s %s" % (getattr(fixture, "baseid", ""), fixture.argname)


def note_source_reading(read_lines):
    """`inspect.getsource` reads through a cache, so only the first test to ask would open the file."""

    @functools.wraps(read_lines)
    def getsourcelines(subject):
        lines = read_lines(subject)
        trace.on_path("file", inspect.getfile(inspect.unwrap(subject)), sys._getframe())
        return lines

    return getsourcelines


if trace:
    inspect.getsourcelines = note_source_reading(inspect.getsourcelines)
    trace.set_token("start")
    trace.outside.add("children " + trace.token)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(item):
        items = set()
        trace.switch_to(items)
        trace.set_token(str(next(serials)))
        items.add("children " + trace.token)
        yield
        trace.switch_to(trace.outside)
        # The garbage collector stops looking at a tuple of strings.
        log["tests"].append((item.nodeid, tuple(items)))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(item):
        """By now the request also knows the fixtures that the test asked for while it ran."""
        request = getattr(item, "_request", None) or getattr(item, "fixture_request", None)
        used = list(getattr(request, "_fixture_defs", {}).values())
        for overridden in getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {}).values():
            used.extend(overridden)
        trace.current.update(group_of(fixture) for fixture in used if fixture.scope != "function")

    def open_fixture(items):
        trace.fixtures.append(items)
        trace.rearm()

    def close_fixture(items):
        trace.fixtures[:] = [other for other in trace.fixtures if other is not items]

    def note_requests(request, parameters, items):
        """What a fixture asks for, as a parameter or by name, may have been set up long before."""
        get_value = request.getfixturevalue

        def note(names):
            known = getattr(request, "_fixture_defs", {})
            items.update(group_of(known[name]) for name in names if name in known)

        def getfixturevalue(argname):
            try:
                return get_value(argname)
            finally:
                note([argname])

        note(parameters)
        request.getfixturevalue = getfixturevalue

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(fixturedef, request):
        if fixturedef.scope == "function":
            yield
            return
        trace.note(group_of(fixturedef), None)
        items = trace.fixture_groups.setdefault(group_of(fixturedef), set())
        # Finalizers run last to first, so this pair encloses the fixture's own teardown.
        fixturedef.addfinalizer(lambda: close_fixture(items))
        open_fixture(items)
        note_requests(request, fixturedef.argnames, items)
        # The children of the test that happens to ask first are not the fixture's.
        outer = trace.token.partition("-")[2]
        trace.set_token(str(next(serials)))
        items.add("children " + trace.token)
        yield
        trace.set_token(outer)
        close_fixture(items)
        fixturedef.addfinalizer(lambda: open_fixture(items))
