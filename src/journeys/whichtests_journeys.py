"""Runs the tests marked `tg_<journey>`, and notes how each went. PYTEST_DONT_REWRITE"""

import glob
import json
import os

import pytest

HERE = os.path.dirname(os.path.abspath(__file__))
PREFIX = "tg_"

with open(os.path.join(HERE, "journeys.json"), encoding="utf-8") as stream:
    PLAN = json.load(stream)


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
        config.addinivalue_line("markers", "%s%s: a test of this journey" % (PREFIX, journey))
    # Under xdist, the workers' reports reach the controller.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Notes())


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    kept, dropped = [], []
    for item in items:
        marks = {mark.name for mark in item.iter_markers()}
        journeys = [journey for journey in PLAN["selected"] if PREFIX + journey in marks]
        item.user_properties.append(("journeys", journeys))
        (kept if journeys else dropped).append(item)
    items[:] = kept
    config.hook.pytest_deselected(items=dropped)


def pytest_collection_finish(session):
    # Through a file, since under xdist only the workers collect. One may be stopped while it writes.
    tests = {item.nodeid: dict(item.user_properties).get("journeys", ()) for item in session.items}
    draft = os.path.join(HERE, str(os.getpid()))
    with open(draft, "w", encoding="utf-8") as stream:
        json.dump(tests, stream)
    os.replace(draft, draft + ".collected")
