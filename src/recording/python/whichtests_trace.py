"""Notes the functions that are entered, the files that are opened and the processes that are started.

A function is muted after its first entry, which is what keeps the cost low, and armed again for the next test. Code that
works for more than one test (a module loading, a cache filling) opens a group, which gets whatever runs beneath it.
"""

import atexit
import json
import os
import sys
import time
from _weakref import ref
from _weakrefset import WeakSet

HERE = os.path.dirname(os.path.abspath(__file__))
TOKEN = "WHICHTESTS_RECORDING"
# How often in one test a function is looked at before it is assumed to work on shared state.
PATIENCE = 400
# How often a muted function is armed for one group.
TRIES = 2
NEW_LOCALS_FLAG = 0x2
HANDING_OFF = frozenset(
    "Thread ThreadPool ThreadPoolExecutor submit to_thread run_in_executor run_sync run_in_threadpool sync_to_async "
    "gather create_task ensure_future wait_for as_completed start_soon".split()
)

with open(os.path.join(HERE, "plan.json"), encoding="utf-8") as stream:
    PLAN = json.load(stream)

ROOT = os.path.join(os.path.realpath(PLAN["root"]), "")
# Tests patch these.
abspath, realpath, now, environ, os_open, os_write = (
    os.path.abspath,
    os.path.realpath,
    time.time,
    os.environ,
    os.open,
    os.write,
)
getframe = sys._getframe
# `id` raises an audit event, and so would call our own hook. CPython's plain hash is as unique.
identity = object.__hash__ if sys.implementation.name == "cpython" else id


class Site:
    """One code object of the repository."""

    __slots__ = ("code", "item", "group", "receivers", "makes", "entries")

    def __init__(self, code, path):
        is_module = code.co_name == "<module>"
        line = 0 if is_module else code.co_firstlineno
        role = {} if code.co_name.startswith("<") else PLAN["roles"].get(path, {}).get(str(line), {})
        self.code = code
        self.item = "code %d %s" % (line, path)
        self.receivers = None if "once" in role else role.get("receivers")
        self.group = "group " + self.item if is_module or "once" in role or self.receivers else None
        self.makes = "makes" in role and code.co_argcount > 0
        self.entries = 0
        by_item.setdefault(self.item, []).append(self)
        namesakes.setdefault(code.co_name, set()).add(self.item)


class Group:
    """What runs beneath a function, or beneath a module as it loads."""

    def __init__(self):
        self.items = set()
        # The items of the tests that opened it.
        self.near = set()
        self.tries = {}
        self.settled = set()


sites = {}
by_item = {}
namesakes = {}
paths = {}
muted = set()
counted = set()
# The ids of the objects that the current test made for itself. An older object cannot have one of them.
young = set()
# By class and base class: references to the living objects that were made in shared work.
long_lived = {}
# The groups that the current test has opened, by the id of their code.
live = {}
live_modules = set()
groups = {}
fixture_groups = {}
outside = set()
# The items of the current test, and of the wide fixtures that are being set up or torn down.
current = outside
fixtures = []
token_ends = {}
spawn_counts = {}
bound = WeakSet()
token = environ.get(TOKEN)
is_child = token is not None
child_log = None


def repository_path(name):
    full = abspath(name)
    if full not in paths:
        real = full if full.startswith(ROOT) else realpath(full)
        is_ours = (real + os.sep).startswith(ROOT) and "site-packages" not in real and "__pycache__" not in real
        paths[full] = real[len(ROOT) :].replace(os.sep, "/") if is_ours else None
    return paths[full]


def site_of(code, frame):
    name = code.co_filename
    if name.startswith("<") or not (code.co_flags & NEW_LOCALS_FLAG or code.co_name == "<module>"):
        return None
    # `def first[T]()` runs this as it is defined, and it has the line of the function.
    if code.co_name.startswith("<generic parameters"):
        return None
    # Cached bytecode keeps the path of a checkout that has since moved.
    loaded_from = frame.f_globals.get("__file__")
    if isinstance(loaded_from, str) and loaded_from.endswith(name[name.rfind(os.sep) :]):
        name = loaded_from
    path = paths[name] if name in paths else repository_path(name)
    return None if path is None else Site(code, path)


def open_groups(frame):
    found = []
    while frame is not None:
        # Reading a frame's code raises an audit event too, so most frames are ruled out by their module.
        if identity(frame.f_globals) in live_modules and identity(frame.f_code) in live:
            found.append(live[identity(frame.f_code)])
        frame = frame.f_back
    return found


def note(item, frame):
    """Returns whether the item came about in work that is shared."""
    if is_child:
        if item not in current:
            current.add(item)
            log_as_child(item)
        return False
    holders = open_groups(frame) if live else ()
    for group in holders:
        group.items.add(item)
    for items in fixtures:
        items.add(item)
    if current is not outside or not (holders or fixtures):
        current.add(item)
    return bool(holders or fixtures) or current is outside


def is_young(value, path):
    """Whether the state at a path of attributes belongs to this test alone. Runs no code of the object's."""
    if not path:
        return identity(value) in young
    for name in path:
        if identity(value) not in young:
            return False
        try:
            attributes = object.__getattribute__(value, "__dict__")
        except AttributeError:
            attributes = {}
        if name not in attributes:
            default = next((vars(kind)[name] for kind in type(value).__mro__ if name in vars(kind)), None)
            return hasattr(type(default), "__get__") or type(default) in (type(None), bool, int, str, tuple, object)
        value = attributes[name]
    return True


def keep_track_of(made):
    key = identity(made)
    for kind in type(made).__mro__[:-1]:
        living = long_lived.setdefault(kind, {})
        # An object that cannot be watched is taken to live for ever.
        can_watch = type(made).__weakrefoffset__ != 0
        living[key] = can_watch and ref(made, lambda _, living=living: living.pop(key, None))


def has_elders(value):
    return any(long_lived.get(kind) for kind in type(value).__mro__)


def enter(site, frame):
    """Returns whether the site can be muted."""
    is_shared = note(site.item, frame.f_back)
    if is_child or not (site.group or site.makes):
        return True
    counted.add(site)
    site.entries += 1
    if site.makes:
        made = frame.f_locals.get(site.code.co_varnames[0])
        if is_shared:
            site.entries += PATIENCE // 10
            keep_track_of(made)
        else:
            young.add(identity(made))
    if not site.group:
        return site.entries > PATIENCE
    if site.receivers and site.entries <= PATIENCE and identity(site.code) not in live:
        given = frame.f_locals
        if all(is_young(given.get(path[0]), path[1:]) for path in site.receivers):
            # The next call may be on an older object, if there are any of this kind.
            return all(len(path) == 2 and not has_elders(given[path[0]]) for path in site.receivers)
    note(site.group, frame.f_back)
    group = live[identity(site.code)] = groups.get(site.group) or groups.setdefault(site.group, Group())
    live_modules.add(identity(frame.f_globals))
    group.items.add(site.item)
    listen_beneath(group)
    return True


def listen_beneath(group):
    """Arms what was muted before the group opened. Doing so each time would make a busy cache cost five times the run."""
    chosen = []
    for other in muted - group.settled:
        tries = group.tries[other] = group.tries.get(other, 0) + 1
        if tries > TRIES or (other.group or other.item) in group.items:
            group.settled.add(other)
        else:
            chosen.append(other)
    unmute(chosen)


def unmute(chosen):
    muted.difference_update(chosen)
    arm(chosen)


def complete(name, group):
    """Adds the functions that ran in the same tests as the group, were perhaps muted, and that one of its own names.

    A name that several of them have is passed over, as following those would join all groups into one, unless the work
    goes to another thread or task. That has a stack of its own, so it was not seen to run beneath the group.
    """
    if name.startswith("group code 0 "):
        return group.items
    by_name = {}
    for item in group.near - group.items:
        for site in by_item.get(item, ()):
            by_name.setdefault(site.code.co_name, []).append(site)
    pending = [site for item in list(group.items) for site in by_item.get(item, ())]
    hands_off = any(not HANDING_OFF.isdisjoint(site.code.co_names) for site in pending)
    while pending:
        code = pending.pop().code
        for called in code.co_names if code.co_name != "<module>" else ():
            for site in by_name.pop(called, ()) if hands_off or len(namesakes.get(called, ())) == 1 else ():
                group.items.update((site.item, site.group or site.item))
                pending.append(site)
    return group.items


def rearm():
    while counted:
        counted.pop().entries = 0
    unmute(list(muted))


def start_monitoring():
    """Two tools: one finds our code and is never heard from again, so that a new test rearms the other alone."""
    monitoring = sys.monitoring
    free = [tool for tool in (3, 4, 2, 5) if monitoring.get_tool(tool) is None]
    finder, watcher = free[:2]
    start, resume, disable = monitoring.events.PY_START, monitoring.events.PY_RESUME, monitoring.DISABLE
    both, set_local_events = start | resume, monitoring.set_local_events

    def arm(chosen):
        for site in chosen:
            set_local_events(watcher, site.code, 0)
            set_local_events(watcher, site.code, both)

    def on_first_entry(code, offset):
        if identity(code) not in sites:
            frame = getframe(1)
            site = site_of(code, frame)
            if site:
                sites[identity(code)] = site
                set_local_events(watcher, code, both)
                enter(site, frame)
        return disable

    def on_entry(code, offset):
        global muted
        site = sites[identity(code)]
        if not (live or fixtures or is_child or site.group or site.makes):
            # Most entries, for which `enter` would do no more.
            current.add(site.item)
        elif not enter(site, getframe(1)):
            return None
        # No call, after which another thread could rearm the site just before it is disabled.
        muted |= {site}
        return disable

    monitoring.use_tool_id(finder, "whichtests finder")
    monitoring.use_tool_id(watcher, "whichtests")
    monitoring.register_callback(finder, start, on_first_entry)
    monitoring.register_callback(watcher, start, on_entry)
    monitoring.register_callback(watcher, resume, on_entry)
    monitoring.set_events(finder, start)
    return arm, lambda: True


def start_profiling():
    """Before Python 3.12. The profile hook leaves the trace hook to coverage and debuggers."""
    import threading

    known = {}

    def on_event(frame, event, argument):
        if event != "call":
            return
        code = frame.f_code
        entry = known.get(identity(code))
        if entry is None:
            entry = known[identity(code)] = (site_of(code, frame), code)
        site = entry[0]
        if site and site not in muted and enter(site, frame):
            muted.add(site)

    def was_listening():
        """A test that runs a profiler takes the hook away."""
        listening = sys.getprofile() is on_event
        sys.setprofile(on_event)
        return listening

    threading.setprofile(on_event)
    sys.setprofile(on_event)
    return lambda chosen: None, was_listening


def is_own_reading(frame, path):
    """Whether Python or pytest is reading, to start a script, import, collect or print a traceback."""
    if frame is None:
        return True
    while frame and str(frame.f_globals.get("__name__")).split(".")[0] in ("pathlib", "os", "glob", "codecs"):
        frame = frame.f_back
    caller = str(frame.f_globals.get("__name__")) if frame else ""
    if caller.startswith(("_pytest", "coverage", "importlib.metadata", "importlib_metadata", "zipimport")):
        return True
    is_loader = caller.startswith(("importlib._", "_frozen_importlib", "linecache", "tokenize"))
    return is_loader and (path.endswith(".py") or frame.f_code.co_name == "_fill_cache")


def on_path(kind, name, frame):
    if not isinstance(name, int):
        path = repository_path(os.fsdecode(name or "."))
        if path is not None and not is_own_reading(frame, path):
            note("%s %s" % (kind, path), frame)


def is_python(program):
    if os.path.basename(program).lower().startswith(("python", "pypy")):
        return True
    for folder in [""] if os.sep in program else os.get_exec_path():
        try:
            with open(os.path.join(folder, program), "rb") as script:
                line = script.readline(200)
            return line.startswith(b"#!") and b"python" in line
        except OSError:
            continue
    return False


def on_spawn(program, frame):
    program = os.fsdecode(program)
    if not is_python(program):
        note("process " + os.path.basename(program), frame)
    elif is_child:
        log_as_child("spawn")
    elif token:
        spawn_counts[token] = spawn_counts.get(token, 0) + 1
        note("children " + token, frame)


def on_popen(arguments, frame):
    executable, command = arguments[:2]
    on_spawn(executable or (command.split()[0].strip('"') if isinstance(command, str) else command[0]), frame)


def on_posix_spawn(arguments, frame):
    if frame.f_globals.get("__name__") != "subprocess":
        on_spawn(arguments[0], frame)


def on_bind(arguments, frame):
    # The port is not known yet, and a strong reference would keep the socket open.
    if hasattr(arguments[0], "__weakref__"):
        bound.add(arguments[0])


def on_connect(arguments, frame):
    """A server that this process does not run may be the project's own."""
    address = arguments[1]
    if isinstance(address, tuple) and address[1] not in PLAN["services"]:
        if not any(own.fileno() >= 0 and own.getsockname()[1:2] == address[1:2] for own in list(bound)):
            note("process server", frame)


AUDITED = {
    "socket.bind": on_bind,
    "socket.connect": on_connect,
    "open": lambda arguments, frame: on_path("file", arguments[0], frame),
    "sqlite3.connect": lambda arguments, frame: on_path("file", arguments[0], frame),
    "os.listdir": lambda arguments, frame: on_path("folder", arguments[0], frame),
    "os.scandir": lambda arguments, frame: on_path("folder", arguments[0], frame),
    "subprocess.Popen": on_popen,
    "os.posix_spawn": on_posix_spawn,
    "os.exec": lambda arguments, frame: on_spawn(arguments[0], frame),
    "os.spawn": lambda arguments, frame: on_spawn(arguments[1], frame),
    "os.system": lambda arguments, frame: note("process shell", frame),
}


def on_audit(event, arguments):
    if event in AUDITED:
        try:
            AUDITED[event](arguments, getframe().f_back)
        except Exception:
            # An odd argument, or a folder that is gone. Raising would fail the test's own call.
            note("process unknown", None)


def log_as_child(line):
    """A line at a time, since a child may be killed, and through a new descriptor, since it may close all of them."""
    try:
        descriptor = os_open(child_log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError:
        # The run is over, and its folder removed.
        return
    os_write(descriptor, (json.dumps(line) + "\n").encode())
    os.close(descriptor)


def become_child(how):
    global is_child, current, child_log
    if token is None:
        return
    is_child, current = True, set()
    child_log = os.path.join(HERE, "child-%d-%s.jsonl" % (os.getpid(), os.urandom(4).hex()))
    log_as_child("%s %s" % (how, token))
    rearm()
    leave = os._exit

    def end():
        log_as_child("end %r" % now())

    def exit_at_once(status):
        end()
        leave(status)

    os._exit = exit_at_once
    atexit.register(end)


def set_token(name):
    """Children find the token in their environment, and so know for which test they work."""
    global token
    if token:
        token_ends[token] = now()
    token = name and "%d-%s" % (os.getpid(), name)
    if token:
        environ[TOKEN] = token
    else:
        environ.pop(TOKEN, None)


def switch_to(items):
    """Begins a test, or with `outside`, the time between tests."""
    global current
    if not was_listening():
        note("process unknown", None)
    for group in list(live.values()):
        group.near |= current
    current = items
    young.clear()
    live.clear()
    live_modules.clear()
    rearm()


arm, was_listening = (start_monitoring if hasattr(sys, "monitoring") else start_profiling)()
sys.addaudithook(on_audit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: become_child("forked"))
become_child("started")
