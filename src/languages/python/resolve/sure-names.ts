/** What any Python from 3.8 to 3.14 has on any system, so that importing it cannot fail. */

import { words } from "../../../base/text";
import { STANDARD_MODULES } from "./standard";

/** The standard modules that only some systems or versions have. */
const UNSURE_MODULES = words(`
annotationlib asynchat asyncore cgi compression curses distutils fcntl graphlib grp imp lib2to3 msvcrt nt posix pty pwd
readline resource syslog telnetlib termios tkinter tomllib tty turtle winreg winsound zoneinfo
`);

const COMMON_NAMES = {
  abc: "ABC ABCMeta abstractmethod",
  argparse: `
    Action ArgumentDefaultsHelpFormatter ArgumentError ArgumentParser ArgumentTypeError HelpFormatter Namespace
    REMAINDER RawDescriptionHelpFormatter RawTextHelpFormatter SUPPRESS`,
  asyncio: `
    AbstractEventLoop CancelledError Condition Event Future Lock Queue Semaphore StreamReader StreamWriter Task
    TimeoutError create_task current_task ensure_future gather get_running_loop iscoroutine run shield sleep wait
    wait_for`,
  base64: `
    b16decode b16encode b32decode b32encode b64decode b64encode b85decode b85encode urlsafe_b64decode
    urlsafe_b64encode`,
  binascii: "Error crc32 hexlify unhexlify",
  bisect: "bisect bisect_left bisect_right insort insort_left insort_right",
  calendar: "isleap monthrange timegm",
  collections: "ChainMap Counter OrderedDict UserDict UserList UserString defaultdict deque namedtuple",
  "collections.abc": `
    AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator Hashable
    Iterable Iterator Mapping MutableMapping MutableSequence MutableSet Sequence Set Sized`,
  configparser: "ConfigParser NoOptionError NoSectionError RawConfigParser",
  contextlib: `
    AbstractAsyncContextManager AbstractContextManager AsyncExitStack ContextDecorator ExitStack asynccontextmanager
    closing contextmanager nullcontext redirect_stderr redirect_stdout suppress`,
  contextvars: "Context ContextVar Token copy_context",
  copy: "copy deepcopy",
  csv: "DictReader DictWriter reader writer",
  dataclasses: `
    Field FrozenInstanceError InitVar MISSING asdict astuple dataclass field fields is_dataclass make_dataclass
    replace`,
  datetime: "date datetime time timedelta timezone tzinfo",
  decimal: `
    Context Decimal DecimalException InvalidOperation ROUND_CEILING ROUND_DOWN ROUND_FLOOR ROUND_HALF_DOWN
    ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP getcontext localcontext`,
  difflib: "SequenceMatcher get_close_matches ndiff unified_diff",
  enum: "Enum EnumMeta Flag IntEnum IntFlag auto unique",
  fnmatch: "filter fnmatch fnmatchcase translate",
  fractions: "Fraction",
  functools: `
    WRAPPER_ASSIGNMENTS WRAPPER_UPDATES cached_property cmp_to_key lru_cache partial partialmethod reduce
    singledispatch singledispatchmethod total_ordering update_wrapper wraps`,
  getpass: "GetPassWarning getpass getuser",
  gettext: "gettext ngettext",
  glob: "escape glob iglob",
  gzip: "GzipFile compress decompress",
  hashlib: "blake2b md5 sha1 sha224 sha256 sha384 sha3_256 sha512",
  heapq: "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
  hmac: "compare_digest",
  html: "escape unescape",
  http: "HTTPStatus",
  importlib: "import_module invalidate_caches reload",
  inspect: `
    Parameter Signature cleandoc currentframe getattr_static getdoc getfile getfullargspec getmembers getmodule getmro
    getsource isabstract isasyncgen isasyncgenfunction isawaitable isclass iscoroutine iscoroutinefunction isfunction
    isgenerator isgeneratorfunction ismethod ismodule signature unwrap`,
  io: `
    BufferedIOBase BufferedReader BufferedWriter BytesIO IOBase RawIOBase SEEK_CUR SEEK_END SEEK_SET StringIO
    TextIOBase TextIOWrapper UnsupportedOperation`,
  ipaddress: "AddressValueError IPv4Address IPv4Network IPv6Address IPv6Network ip_address ip_network",
  itertools: `
    accumulate chain combinations combinations_with_replacement compress count cycle dropwhile filterfalse groupby
    islice permutations product repeat starmap takewhile tee zip_longest`,
  json: "JSONDecodeError JSONDecoder JSONEncoder dump dumps load loads",
  logging: `
    CRITICAL DEBUG ERROR FileHandler Filter Formatter Handler INFO LogRecord Logger LoggerAdapter NOTSET NullHandler
    StreamHandler WARNING getLogger`,
  math: `
    acos acosh asin asinh atan atan2 atanh ceil comb copysign cos cosh degrees dist e erf erfc exp expm1 fabs
    factorial floor fmod frexp fsum gamma gcd hypot inf isclose isfinite isinf isnan isqrt ldexp lgamma log log10
    log1p log2 modf nan perm pi pow prod radians remainder sin sinh sqrt tan tanh tau trunc`,
  mimetypes: "guess_extension guess_type",
  numbers: "Complex Integral Number Rational Real",
  operator: `
    abs add and_ attrgetter concat contains countOf delitem eq floordiv ge getitem gt iadd iand iconcat ifloordiv
    ilshift imatmul imod imul index indexOf inv invert ior ipow irshift is_ is_not isub itemgetter itruediv ixor le
    length_hint lshift lt matmul methodcaller mod mul ne neg not_ or_ pos pow rshift setitem sub truediv truth xor`,
  os: `
    PathLike cpu_count devnull environ fspath getcwd getenv getpid linesep listdir makedirs mkdir path pathsep remove
    rename replace scandir sep stat unlink urandom walk`,
  "os.path": `
    abspath basename commonpath dirname exists expanduser getmtime getsize isabs isdir isfile islink join normcase
    normpath realpath relpath sep split splitext`,
  pathlib: "Path PosixPath PurePath PurePosixPath PureWindowsPath WindowsPath",
  pickle: "HIGHEST_PROTOCOL PickleError PicklingError UnpicklingError dump dumps load loads",
  pprint: "pformat pprint",
  queue: "Empty Full LifoQueue PriorityQueue Queue SimpleQueue",
  random: "Random SystemRandom choice choices gauss getrandbits randint random randrange sample seed shuffle uniform",
  re: `
    A ASCII DOTALL I IGNORECASE L LOCALE M MULTILINE Match Pattern S U UNICODE VERBOSE X compile error escape findall
    finditer fullmatch match purge search split sub subn`,
  secrets: "SystemRandom choice compare_digest randbelow randbits token_bytes token_hex token_urlsafe",
  shlex: "join quote shlex split",
  shutil: "copy copy2 copyfile copyfileobj copytree get_terminal_size move rmtree which",
  statistics: "StatisticsError fmean mean median mode pstdev pvariance quantiles stdev variance",
  string: `
    Formatter Template ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits octdigits printable
    punctuation whitespace`,
  struct: "Struct calcsize error iter_unpack pack pack_into unpack unpack_from",
  subprocess: `
    CalledProcessError CompletedProcess DEVNULL PIPE Popen STDOUT TimeoutExpired check_call check_output run`,
  sys: "argv byteorder exc_info executable exit float_info maxsize modules platform stderr stdin stdout version_info",
  tempfile: "NamedTemporaryFile SpooledTemporaryFile TemporaryDirectory TemporaryFile gettempdir mkdtemp mkstemp",
  textwrap: "TextWrapper dedent fill indent shorten wrap",
  threading: `
    Barrier BoundedSemaphore Condition Event Lock RLock Semaphore Thread Timer current_thread get_ident local`,
  time: `
    gmtime localtime mktime monotonic monotonic_ns perf_counter perf_counter_ns process_time sleep strftime strptime
    struct_time time time_ns`,
  traceback: "TracebackException extract_stack extract_tb format_exc format_exception format_tb print_exc",
  types: `
    AsyncGeneratorType CodeType CoroutineType FrameType FunctionType GeneratorType MappingProxyType MethodType
    ModuleType SimpleNamespace TracebackType`,
  typing: `
    AbstractSet Any AnyStr AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable BinaryIO Callable
    ChainMap ClassVar Collection Container ContextManager Coroutine Counter DefaultDict Deque Dict Final ForwardRef
    FrozenSet Generator Generic Hashable IO ItemsView Iterable Iterator KeysView List Literal Mapping MappingView
    Match MutableMapping MutableSequence MutableSet NamedTuple NewType NoReturn Optional OrderedDict Pattern Protocol
    Reversible Sequence Set Sized SupportsAbs SupportsBytes SupportsComplex SupportsFloat SupportsIndex SupportsInt
    SupportsRound TYPE_CHECKING Text TextIO Tuple Type TypeVar TypedDict Union ValuesView cast final get_args
    get_origin get_type_hints no_type_check overload runtime_checkable`,
  unicodedata: "category combining east_asian_width normalize",
  unittest: "IsolatedAsyncioTestCase SkipTest TestCase TestSuite expectedFailure mock skip skipIf skipUnless",
  "unittest.mock": `
    ANY AsyncMock DEFAULT FILTER_DIR MagicMock Mock NonCallableMagicMock NonCallableMock PropertyMock call
    create_autospec mock_open patch seal sentinel`,
  "urllib.parse": `
    ParseResult SplitResult parse_qs parse_qsl quote quote_plus unquote unquote_plus urldefrag urlencode urljoin
    urlparse urlsplit urlunparse urlunsplit`,
  uuid: "NAMESPACE_DNS NAMESPACE_URL UUID uuid1 uuid3 uuid4 uuid5",
  warnings: "catch_warnings filterwarnings simplefilter warn",
  weakref: "WeakKeyDictionary WeakMethod WeakSet WeakValueDictionary finalize proxy ref",
  zipfile: "BadZipFile ZIP_DEFLATED ZipFile ZipInfo",
};

/** Whether every Python has the module. Of the dotted ones, only those with common names are known. */
export function isSureModule(name: string): boolean {
  return STANDARD_MODULES.has(name) ? !UNSURE_MODULES.has(name) : Object.hasOwn(COMMON_NAMES, name);
}

/** Much-used names that every Python since 3.8 has. Taking any other from a library may fail. */
export const SURE_NAMES = dottedNames(COMMON_NAMES);

export function dottedNames(byModule: Record<string, string>): Set<string> {
  return new Set(
    Object.entries(byModule).flatMap(([module, names]) => [...words(names)].map((name) => `${module}.${name}`)),
  );
}
