import { words } from "../../../base/text";

/** From `sys.stdlib_module_names`, and the better-known modules that have been removed since 3.8. */
export const STANDARD_MODULES = words(`
__future__ _thread abc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit base64 bdb
binascii bisect builtins bz2 cProfile calendar cgi cmath cmd code codecs codeop collections colorsys compileall
compression concurrent configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm
decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput
fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac
html http idlelib imaplib imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging
lzma mailbox marshal math mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path numbers
opcode operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix posixpath pprint
profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource
rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3
sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sys sysconfig
syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize
tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uuid venv
warnings wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
`);

/** The standard modules that only some systems or versions have. */
const UNSURE_MODULES = words(`
annotationlib asynchat asyncore cgi compression curses distutils fcntl graphlib grp imp lib2to3 msvcrt nt posix pty pwd
readline resource syslog telnetlib termios tkinter tomllib tty turtle winreg winsound zoneinfo
`);

const COMMON_NAMES = {
  abc: "ABC ABCMeta abstractmethod",
  argparse: "ArgumentParser Namespace",
  collections: "ChainMap Counter OrderedDict defaultdict deque namedtuple",
  "collections.abc": `
    AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator Hashable
    Iterable Iterator Mapping MutableMapping MutableSequence MutableSet Sequence Set Sized`,
  contextlib: `
    AsyncExitStack ExitStack asynccontextmanager closing contextmanager nullcontext redirect_stderr redirect_stdout
    suppress`,
  copy: "copy deepcopy",
  dataclasses: "InitVar asdict astuple dataclass field fields is_dataclass replace",
  datetime: "date datetime time timedelta timezone tzinfo",
  decimal: "Decimal InvalidOperation ROUND_HALF_EVEN ROUND_HALF_UP",
  enum: "Enum Flag IntEnum IntFlag auto unique",
  fractions: "Fraction",
  functools: "cached_property lru_cache partial reduce singledispatch total_ordering wraps",
  http: "HTTPStatus",
  io: "BytesIO StringIO",
  json: "JSONDecodeError dump dumps load loads",
  itertools: "accumulate chain combinations count cycle groupby islice permutations product repeat zip_longest",
  logging: "CRITICAL DEBUG ERROR INFO Logger WARNING getLogger",
  math: "ceil floor inf isclose log pi sqrt",
  operator: "attrgetter itemgetter",
  os: "PathLike environ getenv path",
  "os.path": "abspath basename dirname exists isdir isfile join splitext",
  pathlib: "Path PurePath PurePosixPath",
  re: "Match Pattern",
  tempfile: "NamedTemporaryFile TemporaryDirectory",
  textwrap: "dedent indent",
  time: "monotonic perf_counter sleep time",
  types: "MappingProxyType ModuleType SimpleNamespace TracebackType",
  typing: `
    AbstractSet Any AnyStr AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable BinaryIO
    Callable ChainMap ClassVar Collection Container ContextManager Coroutine Counter DefaultDict Deque Dict Final
    ForwardRef FrozenSet Generator Generic Hashable IO ItemsView Iterable Iterator KeysView List Literal Mapping
    MappingView Match MutableMapping MutableSequence MutableSet NamedTuple NewType NoReturn Optional OrderedDict
    Pattern Protocol Reversible Sequence Set Sized SupportsAbs SupportsBytes SupportsComplex SupportsFloat
    SupportsIndex SupportsInt SupportsRound TYPE_CHECKING Text TextIO Tuple Type TypeVar TypedDict Union ValuesView
    cast final get_args get_origin get_type_hints no_type_check overload runtime_checkable`,
  unittest: "IsolatedAsyncioTestCase TestCase mock skip skipIf skipUnless",
  "unittest.mock": "ANY AsyncMock MagicMock Mock PropertyMock call mock_open patch",
  "urllib.parse": "parse_qs parse_qsl quote quote_plus unquote urlencode urljoin urlparse urlsplit urlunparse",
  uuid: "UUID uuid4",
};

/** Whether every Python has the module. Of the dotted ones, only those with common names are known. */
export function isSureModule(name: string): boolean {
  return STANDARD_MODULES.has(name) ? !UNSURE_MODULES.has(name) : Object.hasOwn(COMMON_NAMES, name);
}

/** Much-used names that every Python since 3.8 has. Taking any other from a library may fail. */
export const SURE_NAMES = new Set(
  Object.entries(COMMON_NAMES).flatMap(([module, names]) => [...words(names)].map((name) => `${module}.${name}`)),
);

export const BUILTINS = words(`
ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception ExceptionGroup
False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError
ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError
MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented NotImplementedError OSError
OverflowError PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError RecursionError
ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError
SyntaxWarning SystemError SystemExit TabError TimeoutError True TypeError UnboundLocalError UnicodeDecodeError
UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning
ZeroDivisionError _IncompleteInputError abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable
chr classmethod compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float
format frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list
locals map max memoryview min next object oct open ord pow print property quit range repr reversed round set setattr
slice sorted staticmethod str sum super tuple type vars zip WindowsError
`);

/** What the import system or the type gives every module. Any other name, such as `__version__`, is up to its code. */
export const MODULE_ATTRIBUTES = words(`
__annotations__ __builtins__ __cached__ __class__ __dict__ __dir__ __doc__ __file__ __getattribute__ __loader__ __name__
__package__ __path__ __setattr__ __spec__
`);

/** Names that are there without a binding, in a class's body, a method or anywhere. */
export const IMPLICIT_NAMES = words("__build_class__ __debug__ __import__ __module__ __qualname__ __firstlineno__");
