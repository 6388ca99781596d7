/** What much-used libraries have had in every release since Python 3.8, in modules that load without any set-up. */
import { dottedNames } from "./sure-names";

const COMMON_NAMES = {
  click:
    "Abort BadParameter Choice ClickException Context Path UsageError argument command confirm echo group option prompt",
  "click.testing": "CliRunner",
  "django.conf": "settings",
  "django.core.exceptions": `
    FieldError ImproperlyConfigured MultipleObjectsReturned ObjectDoesNotExist PermissionDenied
    SuspiciousOperation ValidationError`,
  "django.core.paginator": "EmptyPage PageNotAnInteger Paginator",
  "django.db": "DatabaseError IntegrityError connection connections models transaction",
  "django.db.models": `
    Avg Case Count Exists F Max Min OuterRef Prefetch Q QuerySet Subquery Sum Value When prefetch_related_objects`,
  "django.http": `
    FileResponse Http404 HttpRequest HttpResponse HttpResponseBadRequest HttpResponseForbidden HttpResponseNotAllowed
    HttpResponseNotFound HttpResponseRedirect JsonResponse QueryDict StreamingHttpResponse`,
  "django.shortcuts": "get_list_or_404 get_object_or_404 redirect render resolve_url",
  "django.template.loader": "get_template render_to_string",
  "django.test": "Client RequestFactory SimpleTestCase TestCase TransactionTestCase override_settings",
  "django.urls": "NoReverseMatch include path re_path resolve reverse reverse_lazy",
  "django.utils": "timezone translation",
  "django.utils.functional": "SimpleLazyObject cached_property",
  "django.utils.html": "escape format_html strip_tags",
  "django.utils.safestring": "mark_safe",
  "django.utils.text": "Truncator capfirst slugify",
  "django.utils.translation": "get_language gettext gettext_lazy ngettext pgettext",
  "django.views.decorators.csrf": "csrf_exempt",
  "django.views.decorators.http": "require_GET require_POST require_http_methods require_safe",
  fastapi: `
    APIRouter BackgroundTasks Body Cookie Depends FastAPI File Form HTTPException Header Path Query Request Response
    Security UploadFile WebSocket status`,
  "fastapi.encoders": "jsonable_encoder",
  "fastapi.exceptions": "HTTPException RequestValidationError",
  "fastapi.responses":
    "FileResponse HTMLResponse JSONResponse PlainTextResponse RedirectResponse Response StreamingResponse",
  flask: `
    Blueprint Flask Request Response abort current_app flash g jsonify make_response redirect render_template
    render_template_string request send_file send_from_directory session url_for`,
  pydantic: "AnyUrl BaseModel Field HttpUrl PositiveInt SecretStr ValidationError conint conlist constr create_model",
  sqlalchemy: `
    BigInteger Boolean CheckConstraint Column Date DateTime Enum Float ForeignKey Index Integer JSON MetaData Numeric
    String Table Text UniqueConstraint and_ asc case cast create_engine delete desc event exists func insert inspect
    literal not_ or_ select text update`,
  "sqlalchemy.exc": "IntegrityError OperationalError SQLAlchemyError",
  "sqlalchemy.orm":
    "Query Session aliased backref joinedload relationship scoped_session selectinload sessionmaker validates",
};

/** Such a module is there wherever its library is. */
export function isLibraryStaple(module: string): boolean {
  return Object.hasOwn(COMMON_NAMES, module);
}

export const LIBRARY_NAMES = dottedNames(COMMON_NAMES);
