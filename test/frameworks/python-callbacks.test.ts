/** Methods that a library calls, and whose names another test mentions too. pytest runs each edit for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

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
