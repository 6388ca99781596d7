/** Edits that change a URL, a redirect or a list of routes, and leave the handlers alone. pytest runs each for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const checked = (modules, test, files) => ({
  bystander: "test_site.py::test_it",
  command: (context) => pytestCommand(context, modules),
  files: { ...files, "test_site.py": test },
});

const django = (test, urls) =>
  checked(["pytest_django", "rest_framework"], test, {
    "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npythonpath = .\n",
    "settings.py": `SECRET_KEY = "for-tests"
ROOT_URLCONF = "urls"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes"]
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware"]
`,
    "urls.py": `from django.urls import include, path, re_path\nfrom rest_framework import routers\nimport views\n${urls}\n`,
    "views.py": `from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from rest_framework import viewsets
class Books(viewsets.ViewSet):
    def list(self, request): return 1
def profile(request, name): return 2
def sign_in(request): return HttpResponse(status=201)
def staff_door(request): return HttpResponse(status=202)
@login_required
def mine(request): pass
@login_required(login_url="/staff-door/")
def staff(request): pass
`,
  });
const API = `router = routers.DefaultRouter()
router.register("books", views.Books, basename="book")
urlpatterns = [path("api/", include(router.urls)), re_path(r"^u/(?P<name>[a-z.]+)/$", views.profile, name="user")]`;
const BODIES = [
  ["views.py", "return 1", "return 3"],
  ["views.py", "return 2", "return 3"],
];

testEdits("What Django reverses", {
  ...django(
    `from django.urls import reverse
def test_it():
    assert reverse("user", args=["a.b"]) and reverse("book-list", kwargs={"format": "json"})
    assert reverse("book-list") == "/api/books/"
`,
    API,
  ),
  harmless: BODIES,
  fatal: [
    ["urls.py", "[a-z.]", "[a-z]"],
    ["urls.py", "Router()", "Router(trailing_slash=False)"],
    ["urls.py", "DefaultRouter", "SimpleRouter"],
  ],
});

testEdits("The root of an API", {
  ...django('def test_it(client): assert list(client.get("/api/").json()) == ["books"]\n', API),
  harmless: BODIES,
  fatal: [
    ["urls.py", "urlpatterns", 'router.register("maps", views.Books, basename="map")\nurlpatterns'],
    ["urls.py", '"api/"', '"api/v1/"'],
    ["urls.py", "DefaultRouter", "SimpleRouter"],
  ],
});

testEdits("The pages for signing in", {
  ...django(
    'def test_it(client): assert [client.get(url, follow=True).status_code for url in ["/mine/", "/staff/"]] == [201, 202]\n',
    `urlpatterns = [path("mine/", views.mine), path("staff/", views.staff), path("u/<name>/", views.profile),
    path("accounts/login/", views.sign_in), path("staff-door/", views.staff_door)]`,
  ),
  harmless: BODIES,
  fatal: [
    ["views.py", "201", "400"],
    ["views.py", "202", "400"],
  ],
});

const flask = (test) =>
  checked(["flask"], `from flask import url_for\nfrom shop import app\ndef test_it():\n    ${test}\n`, {
    "shop.py": `from flask import Blueprint, Flask
app = Flask(__name__)
tills = Blueprint("tills", __name__)
@tills.post("/pay")
def pay(page=1): return "paid"
@app.get("/map")
def site_map(): return [rule.rule for rule in app.url_map.iter_rules()]
app.register_blueprint(tills)
`,
  });
const PAID = ["shop.py", '"paid"', '"done"'];
const MOVED = ["shop.py", '"/pay"', '"/settle"'];

testEdits("What Flask builds", {
  ...flask('with app.test_request_context(): assert url_for("tills.pay", page=2) == "/pay?page=2"'),
  harmless: [PAID],
  fatal: [
    ["shop.py", '"/pay"', '"/pay", defaults={"page": 1}'],
    ["shop.py", '"/pay"', '"/pay", subdomain="till"'],
    ["shop.py", '"tills", __name__', '"tills", __name__, subdomain="till"'],
    ["shop.py", "(tills)", '(tills, subdomain="till")'],
  ],
});

testEdits("A site map", {
  ...flask('assert "/pay" in app.test_client().get("/map").json'),
  harmless: [PAID],
  fatal: [MOVED],
});

testEdits("Flask's table of routes", {
  ...flask('assert app.url_map.bind("shop").match("/pay", "POST")'),
  harmless: [],
  fatal: [MOVED],
});

const fastapi = (test) =>
  checked(["fastapi", "httpx"], test, {
    "shop.py": `from fastapi import APIRouter, FastAPI
app = FastAPI()
router = APIRouter()
@router.get("/books/")
def books(): return []
# More
app.include_router(router)
`,
  });
const added = (path) => ["shop.py", "# More", `@router.post("${path}")\ndef add(): pass`];

testEdits("A redirect to the path with a slash", {
  ...fastapi(
    'from fastapi.testclient import TestClient\nfrom shop import app\ndef test_it(): assert TestClient(app).get("/books").is_success\n',
  ),
  harmless: [added("/books/")],
  fatal: [added("/books")],
});

testEdits("A router's own routes", {
  ...fastapi("from shop import router\ndef test_it(): assert len(router.routes) == 1\n"),
  harmless: [],
  fatal: [added("/maps")],
});
