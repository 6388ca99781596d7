/** Methods that a library calls, and whose names another test mentions too. pytest runs each edit for real. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { Repo } from "../support/repo";

const runs = (modules) => (context) => [...pytestCommand(context, modules), "test_one.py"];
const failing = (file) => (name) => [file, `"${name}"`, "1 / 0"];
const mentioning = (...names) =>
  `from unittest.mock import Mock\ndef test_other(): return ${names.map((name) => `Mock().${name}`).join(", ")}\n`;

const DJANGO = {
  "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npythonpath = .\n",
  "settings.py": `SECRET_KEY = "for-tests"
ROOT_URLCONF = "urls"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "shop"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
`,
  "shop/__init__.py": "",
};

testEdits("What Django calls for a request", {
  files: {
    ...DJANGO,
    "urls.py": `from django.urls import path
from shop import views
urlpatterns = [path("lab", views.LabTestView.as_view()), path("desk", views.Desk.as_view()), path("api", views.api)]
`,
    "shop/views.py": `from django.contrib.auth.mixins import UserPassesTestMixin
from django.http import HttpResponse
from django.views import View
from rest_framework.decorators import api_view, permission_classes
class LabTestView(UserPassesTestMixin, View):
    def test_func(self): return "own"
    def get(self, request): return HttpResponse()
class StaffOnly:
    def test_func(self): return "mixed in"
class Desk(StaffOnly, UserPassesTestMixin, View):
    def get(self, request): return HttpResponse()
class Owner:
    def has_permission(self, request, view): return "permission"
@api_view()
@permission_classes([Owner])
def api(request): return HttpResponse()
`,
    "shop/parts.py": `class ByToken:
    def authenticate(self, request, **given): "backend" and None
class Timing:
    def __init__(self, get): self.get = get
    def __call__(self, request): return self.get(request)
    def process_view(self, *given): "middleware" and None
class Mailer:
    def deliver(self): return "patched"
`,
    "test_one.py": `from unittest.mock import patch
from django.test import override_settings
@override_settings(AUTHENTICATION_BACKENDS=["shop.parts.ByToken"])
def test_one(client, settings):
    settings.MIDDLEWARE = ["shop.parts.Timing"]
    with patch("shop.parts.Mailer"): client.login(token=1)
    client.get("/lab"), client.get("/desk"), client.get("/api")
`,
    "test_other.py": mentioning("authenticate", "process_view", "has_permission", "test_func", "deliver"),
  },
  bystander: "test_one.py::test_one",
  command: runs(["pytest_django", "rest_framework"]),
  harmless: [failing("shop/parts.py")("patched")],
  fatal: [
    ...["own", "mixed in", "permission"].map(failing("shop/views.py")),
    ...["backend", "middleware"].map(failing("shop/parts.py")),
  ],
});

for (const [url, renders] of [
  ["/nowhere", true],
  ["/gone", true],
  ["/page", true],
  ["/plain", false],
]) {
  const edits = [failing("shop/templatetags/prices.py")("filter")];
  testEdits(`A template filter, for a request to ${url}`, {
    files: {
      ...DJANGO,
      "urls.py": `from django.http import Http404, HttpResponse
from django.urls import path
from shop.views import Page
def gone(request): raise Http404
def plain(request): return HttpResponse()
urlpatterns = [path("gone", gone), path("plain", plain), path("page", Page.as_view())]
`,
      "shop/views.py":
        'from django.views.generic import *\nclass Page(TemplateView):\n    template_name = "404.html"\n',
      "shop/templatetags/prices.py": `from django import template
register = template.Library()
@register.filter
def euro(value): return "filter"
`,
      "shop/templates/404.html": "{% load prices %}{{ 1|euro }}",
      "test_one.py": `def test_one(client): client.get("${url}")\n`,
    },
    bystander: "test_one.py::test_one",
    command: runs(["pytest_django"]),
    harmless: renders ? [] : edits,
    fatal: renders ? edits : [],
  });
}

testEdits("What libraries call as a model is defined, and as a test runs", {
  files: {
    "shop.py": `from flask import Flask
from pydantic import BaseModel
from sqlalchemy import Column, Integer
from sqlalchemy.orm import declarative_base, declared_attr
class Owned:
    @declared_attr
    def owner(cls): return Column(Integer, doc="column")
    def describe(self): return "unused"
class Order(Owned, declarative_base()):
    __tablename__ = "orders"
    id = Column(Integer, primary_key=True)
class Money:
    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler): return "schema" and handler(int)
class Price(BaseModel):
    amount: Money
class Till:
    def total(self): return "static"
app = Flask(__name__)
@app.route("/orders/<number>")
def order(**given): return ""
`,
    "test_one.py": `import flask, inspect, unittest
from shop import Till, app
class One(unittest.TestCase):
    def test_one(self):
        inspect.getattr_static(Till, "total")(None)
        with app.test_request_context("/orders/1"): self.assertEqual([*flask.request.view_args], ["number"])
`,
    "test_other.py": mentioning("total", "assertListEqual", "describe"),
  },
  bystander: "test_one.py::One::test_one",
  command: runs(["flask", "pydantic", "sqlalchemy"]),
  harmless: [failing("shop.py")("unused")],
  fatal: [
    ...["column", "schema", "static"].map(failing("shop.py")),
    ["shop.py", "<number>", "<code>"],
    ["test_one.py", "    def assertListEqual(self, *given, msg): self.fail()"],
  ],
});

const NAMES = ["fallback", "keyword", "resolved"];
testEdits("The names that Django's redirects are given", {
  files: {
    ...DJANGO,
    "urls.py": `from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, resolve_url
from django.urls import path
def page(request): return HttpResponse()
def by_keyword(request): return redirect(to="keyword")
def by_resolving(request): return HttpResponseRedirect(resolve_url("resolved"))
def by_fallback(request): return redirect(request.GET.get("next", "fallback"))
urlpatterns = [path("a", by_keyword), path("b", by_resolving), path("c", by_fallback),
    ${NAMES.map((name) => `path("${name}", page, name="${name}")`).join(", ")}]
`,
    "test_one.py": 'def test_one(client): client.get("/a"), client.get("/b"), client.get("/c")\n',
  },
  bystander: "test_one.py::test_one",
  command: runs(["pytest_django"]),
  harmless: [["urls.py", "HttpResponse()", "1 / 0"]],
  fatal: NAMES.map((name) => ["urls.py", `name="${name}"`, 'name="other"']),
});

testEdits("What Django calls for a row, a serializer and a handler", {
  files: {
    ...DJANGO,
    "settings.py": `${DJANGO["settings.py"]}DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
MIDDLEWARE = ["shop.parts.timing"]
`,
    "shop/parts.py": 'def timing(get): return "middleware" and get\n',
    "shop/models.py": `from django.db import models
class ShelfField(models.ForeignKey): pass
class Shelf(models.Model): pass
class Book(models.Model):
    shelf = ShelfField(Shelf, models.CASCADE, related_name="books")
    @property
    def price(self): return 1
    @price.setter
    def price(self, value): "setter"
`,
    "shop/api.py": `from rest_framework import serializers, viewsets
from shop.models import Shelf
class Out(serializers.ModelSerializer):
    class Meta:
        model = Shelf
        fields = ["url"]
class Shelves(viewsets.ReadOnlyModelViewSet):
    queryset = Shelf.objects.all()
`,
    "urls.py": `from rest_framework.routers import SimpleRouter
from shop.api import Shelves
router = SimpleRouter()
router.register("shelves", Shelves)
urlpatterns = router.urls
`,
    "wsgi.py": "from django.core.wsgi import get_wsgi_application\napplication = get_wsgi_application()\n",
    "test_one.py": `import wsgi
from shop.api import Out
from shop.models import Shelf
def test_one(db):
    shelf = Shelf.objects.create()
    shelf.books.create(price=3)
    assert Out(shelf, context={"request": None}).data["url"] == "/shelves/1/"
`,
    "test_other.py": "from shop.models import Book\ndef test_other(): Book().price\n",
  },
  bystander: "test_one.py::test_one",
  command: runs(["pytest_django", "rest_framework"]),
  harmless: [],
  fatal: [
    failing("shop/models.py")("setter"),
    failing("shop/parts.py")("middleware"),
    ["urls.py", '"shelves"', '"racks"'],
  ],
});

testEdits("What a blueprint, a mounted app and a task's base do for others", {
  files: {
    "site_pages.py": `from flask import Blueprint, Flask, url_for
app = Flask(__name__)
pages = Blueprint("pages", __name__, url_prefix="/<language>")
@pages.url_defaults
def add_language(endpoint, values): values["language"] = "defaults"
@pages.route("/about")
def about(language): return "unused"
app.register_blueprint(pages)
@app.route("/")
def home(): return url_for("pages.about")
`,
    "service.py": `from fastapi import APIRouter, FastAPI, Response
from fastapi.routing import APIRoute
class Logged(APIRoute):
    def get_route_handler(self): return "route class" and super().get_route_handler()
router = APIRouter(route_class=Logged)
@router.get("/logged")
def logged(): pass
service = FastAPI()
inner = FastAPI()
@inner.exception_handler(404)
def missing(request, error): return Response("handler")
@inner.get("/stock")
def stock(): pass
service.include_router(router)
service.mount("/v1", inner)
`,
    "worker.py": `from celery import Celery, Task, shared_task
class Base(Task):
    def __call__(self): return "task base" and self.run()
queue = Celery("shop")
queue.Task = Base
@shared_task
def tidy(): pass
`,
    "test_one.py": `from fastapi.testclient import TestClient
from service import service
from site_pages import app
from worker import tidy
def test_one():
    assert app.test_client().get("/").status_code == 200
    TestClient(service).get("/v1/nowhere")
    tidy()
`,
  },
  bystander: "test_one.py::test_one",
  command: runs(["flask", "fastapi", "httpx", "celery"]),
  harmless: [failing("site_pages.py")("unused")],
  fatal: [
    failing("site_pages.py")("defaults"),
    ...["route class", "handler"].map(failing("service.py")),
    failing("worker.py")("task base"),
  ],
});

/** Model-labelled: Flask-RESTful is not among the packages that these tests install. */
test("an extension that is given a blueprint serves requests to the app", () => {
  const repo = Repo.with({
    "api.py": `from flask import Blueprint
from flask_restful import Api, Resource
pages = Blueprint("api", __name__)
api = Api(pages)
class Books(Resource):
    def get(self): return 1
api.add_resource(Books, "/books")
`,
    "shop.py":
      'from flask import Flask\nfrom api import pages\napp = Flask(__name__)\napp.register_blueprint(pages, url_prefix="/api")\n',
    "test_one.py": 'from shop import app\ndef test_one(): app.test_client().get("/api/books")\n',
  });
  expect(repo.edit("api.py", "return 1", "return 2").selected()).toEqual(["test_one.py"]);
});
