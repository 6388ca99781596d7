"""Runs the tests marked `tg_<journey>`, and notes how each went. PYTEST_DONT_REWRITE"""

import glob
import json
import os
import re

import pytest

HERE = os.path.dirname(os.path.abspath(__file__))
PREFIX = "tg_"

with open(os.path.join(HERE, "journeys.json"), encoding="utf-8") as stream:
    PLAN = json.load(stream)


# The tests that any filter has left out. One that has a tag might have failed.
filtered = []


def marks_for(journey):
    """An id such as `check-out` is no attribute, so `tg_check_out` does too."""
    return {PREFIX + journey, PREFIX + re.sub(r"\W", "_", journey)}


def journeys_of(item):
    marks = {mark.name for mark in item.iter_markers()}
    return [journey for journey in PLAN["selected"] if marks & marks_for(journey)]


def collected():
    tests = {}
    for path in glob.glob(os.path.join(glob.escape(HERE), "*.collected")):
        with open(path, encoding="utf-8") as stream:
            tests.update(json.load(stream))
    return tests


class Notes:
    def __init__(self):
        self.results = []
        self.finished = set()

    def pytest_runtest_logreport(self, report):
        outcome = "flaky" if report.outcome == "rerun" else {"passed": "pass", "failed": "fail"}.get(report.outcome, "skip")
        if outcome != "pass" or report.when == "call":
            self.finished.add(report.nodeid)
            for journey in dict(report.user_properties).get("journeys", ()):
                self.results.append({"journey": journey, "outcome": outcome})

    def pytest_sessionfinish(self, session, exitstatus):
        for test, journeys in collected().items():
            if test not in self.finished:
                self.results.extend({"journey": journey, "outcome": "unfinished"} for journey in journeys)
        with open(os.path.join(HERE, "results.json"), "w", encoding="utf-8") as stream:
            json.dump(self.results, stream)
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK


def pytest_configure(config):
    for journey in PLAN["registered"]:
        for mark in marks_for(journey):
            config.addinivalue_line("markers", mark + ": a test of this journey")
    # Under xdist, the workers' reports reach the controller.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Notes())


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    kept, dropped = [], []
    for item in items:
        journeys = journeys_of(item)
        item.user_properties.append(("journeys", journeys))
        (kept if journeys else dropped).append(item)
    items[:] = kept
    config.hook.pytest_deselected(items=dropped)


def pytest_deselected(items):
    filtered.extend(item for item in items if hasattr(item, "iter_markers"))


def pytest_collection_finish(session):
    # Through a file, since under xdist only the workers collect. One may be stopped while it writes.
    tests = {item.nodeid: journeys_of(item) for item in session.items + filtered}
    draft = os.path.join(HERE, str(os.getpid()))
    with open(draft, "w", encoding="utf-8") as stream:
        json.dump(tests, stream)
    os.replace(draft, draft + ".collected")
