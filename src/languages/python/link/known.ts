import { words } from "../../../base/text";

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(${patterns.join("|")})$`);
}

/** Library calls and decorators that keep what they are given, or wrap it, and neither call it nor fail on it. */
export const ONLY_STORES = anyOf(
  "property|staticmethod|classmethod|object|dict|list|tuple|set|frozenset",
  String.raw`(functools|typing|typing_extensions|abc)\.(?!reduce$)\w+|contextlib\.\w*contextmanager|enum\.(auto|unique|member|nonmember)`,
  String.raw`dataclasses\.(dataclass|field)|attrs?\.(s|ib|define|frozen|mutable|field|attrs|attrib|Factory)|pydantic\.(Field|PrivateAttr)`,
  String.raw`collections\.(defaultdict|OrderedDict|deque)|contextvars\.ContextVar|threading\.(R?Lock|local)|(logging|structlog)\.get_?[lL]ogger`,
  String.raw`pytest(_asyncio)?\.(mark\..+|fixture|yield_fixture|param|hookimpl)|hypothesis\.(given|settings|example)`,
  String.raw`unittest\.(skip\w*|expectedFailure)|(unittest\.)?mock\.patch(\.\w+)?|fastapi\.(Depends|Security|Query|Path|Body|Header)`,
);

/** Library decorators that may check or call what they are given, but do not hand it to anyone who calls it later. */
export const DOES_NOT_REGISTER = anyOf(
  String.raw`[a-z]+|[A-Z]\w*(Error|Exception|Warning)`,
  String.raw`(functools|typing|typing_extensions|abc|contextlib|inspect|types|copy|operator|itertools|collections|dataclasses|enum|warnings|re|textwrap|logging|os|asyncio|time|math|weakref)\..+`,
  String.raw`(attrs?|pydantic|decorator|wrapt|deprecated|deprecation|cachetools|async_lru|tenacity|backoff|retry|beartype|typeguard|numba|torch|jax|numpy|six|asgiref)\..+`,
  String.raw`(pytest|pytest_asyncio|unittest|mock|hypothesis|parameterized|freezegun|time_machine|responses|respx|vcr|moto|flaky|allure|ddt)\..+`,
  String.raw`click\.\w+|django\.(utils|views\.decorators|contrib\.auth\.decorators|db\.transaction|test)\..+`,
  String.raw`rest_framework\.decorators\.\w+|drf_spectacular\.utils\.extend_schema(_view|_field|_serializer)?|drf_yasg\.utils\.swagger_auto_schema`,
  String.raw`django\.contrib\.admin\.((decorators\.)?(display|action)|views\.decorators\.\w+)|(django_ratelimit|csp)\.decorators\.\w+`,
  String.raw`flask_(login|jwt_extended|security)\.(\w+\.)?\w+_(required|accepted)|flask_cors\.cross_origin|webargs\.\w+\.use_(kw)?args`,
  String.raw`starlette\.authentication\.requires|fastapi_cache\.decorator\.cache|sentry_sdk\.trace`,
);

/** Methods of a library's objects that wrap a function, and never call it but through that wrapper: `@limiter.limit("5/minute")`. */
export const WRAPPING_METHODS = anyOf(
  String.raw`(flask_limiter|slowapi)\.(extension\.)?Limiter\.(limit|shared_limit|exempt)|flask_caching\.Cache\.(cached|memoize)`,
  String.raw`flask_wtf\.(csrf\.)?CSRFProtect\.exempt|flask_httpauth\.\w+Auth\.login_required`,
);

/** Library calls that only look at a function that they are given. */
export const NEVER_CALLS = anyOf(
  String.raw`(?!(map|filter|sorted|min|max|iter)$)\w+|(inspect|warnings|copy|types)\..+`,
);

/** Decorators that leave the docstring alone. Any other may publish it, as a command's help or a route's description. */
export const IGNORES_DOCSTRING = anyOf(
  "property|staticmethod|classmethod",
  String.raw`(functools|typing|typing_extensions|abc|contextlib|dataclasses|enum|attrs?|pytest|pytest_asyncio|unittest|mock|hypothesis)\..+`,
);

/** Bases that call no methods of a subclass but the special ones. */
export const PASSIVE_BASE = anyOf(
  String.raw`object|(abc\.ABC(Meta)?)|typing(_extensions)?\.(Generic|Protocol|NamedTuple|TypedDict)|enum\.\w+|str|int|float|tuple|\w*(Error|Exception|Warning)`,
  String.raw`unittest\.(case\.)?\w*TestCase`,
);

/** Classes that count any class with the right special methods as a subclass. */
export const STRUCTURAL_BASE = anyOf(
  String.raw`(collections\.abc|typing|typing_extensions)\.\w+|contextlib\.Abstract\w+|os\.PathLike`,
);

/** Methods that libraries and the interpreter call on whatever has them. */
export const PROTOCOL_METHODS = words(`
  read read1 readinto readline readlines readable write writelines writable seek seekable tell flush close closed fileno
  isatty truncate detach buffer encoding keys items values send throw aclose asend athrow
  find_spec find_module load_module create_module exec_module invalidate_caches get_source
  filter fit transform predict fit_transform get_params set_params
  setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown runTest
  setup teardown setup_class teardown_class setup_method teardown_method
`);

/** What a test case may override to take part in its own run. */
export const TEST_CASE_METHODS = words(`
  run debug doCleanups doClassCleanups id shortDescription defaultTestResult countTestCases
  _callSetUp _callTestMethod _callTearDown _callCleanup _formatMessage _baseAssertEqual fail addCleanup
  assertListEqual assertTupleEqual assertDictEqual assertSetEqual assertSequenceEqual assertMultiLineEqual
`);

/** The test cases of Django and REST framework, and what they call beyond unittest's hooks and their own settings. */
export const DJANGO_TEST_CASE =
  /^(django\.(test|contrib\.staticfiles\.testing)|rest_framework\.test)\.(\w+\.)?\w*TestCase$/;
export const DJANGO_TEST_HOOK = anyOf(
  String.raw`_\w+|assert\w*(Equal|True|False|In|HTML|Instance|Raises|Warns|Contains)|\w+_(class|handler|method)`,
  String.raw`setUpTestData|fail|skipTest|subTest|add\w*Cleanup|enter\w*Context`,
);

/** Calls that may read any attribute of the objects that they are given. */
export const READS_ANY_MEMBER = words(`
  render render_async render_unicode render_template render_to_string render_template_string TemplateResponse
  stream_template stream_template_string get_template select_template compile_expression getmembers dir
`);

export const STARTS_PROCESS = anyOf(
  String.raw`subprocess\.(run|Popen|call|check_call|check_output|getoutput|getstatusoutput)|os\.(system|popen|exec[lv]\w*|spawn[lv]\w*)`,
  String.raw`asyncio\.(subprocess\.)?create_subprocess_\w+|pexpect\.(spawn|run)|(anyio|trio)\.(run|open)_process`,
);

/** Methods of objects that cannot change, which neither keep nor call what they are given. */
export const KEEPING_NOTHING = /^(re\.compile\.((full)?match|search|find(all|iter)|split)|frozenset\.is\w+)$/;
