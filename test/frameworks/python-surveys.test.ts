/** Product code and libraries that look through routes or render templates. pytest runs each for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const checked = (modules, files, body) => ({
  bystander: "test_site.py::test_it",
  command: (context) => [...pytestCommand(context, modules), "test_site.py"],
  files: { ...files, "test_site.py": body },
});

const API = `from fastapi import FastAPI, Request
app = FastAPI(openapi_url="/spec")
@app.post("/cart")
def cart(): pass
@app.get("/map")
def site_map(request: Request): return [route.path for route in request.app.routes]
def dump(): return app.openapi()
def spare(): return 1
`;

for (const listing of [
  'dump()["paths"]',
  'client.get("/map").json()',
  ...['"/spec"', "app.openapi_url"].map((url) => `client.get(${url}).json()["paths"]`),
])
  testEdits(listing, {
    ...checked(
      ["fastapi", "httpx"],
      { "pytest.ini": "[pytest]\npythonpath = .\n", "api.py": API },
      `from fastapi.testclient import TestClient
from api import app, dump
def test_it():
    client = TestClient(app)
    assert "/cart" in ${listing}
`,
    ),
    harmless: [["api.py", "return 1", "return 2"]],
    fatal: [["api.py", "/cart", "/basket"]],
  });

const PARTS = [
  "admin/base_site.html",
  "django/forms/field.html",
  "rest_framework/api.html",
  "registration/login.html",
  "registration/password_reset_email.html",
];
const partOf = (name) => `parts/${name.replaceAll("/", "-").replace(".html", "")}-text.html`;
const DJANGO = {
  "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npythonpath = .\n",
  "settings.py": `SECRET_KEY = "for-tests"
ROOT_URLCONF = "urls"
STATIC_URL = "/static/"
LOGIN_URL = "door"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
INSTALLED_APPS = ["django.contrib.admin", "django.contrib.auth", "django.contrib.contenttypes", "django.forms"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["templates"], "APP_DIRS": True}]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
`,
  "urls.py": `from django.urls import path
import views
urlpatterns = [path("door/", views.door, name="door"), path("api/", views.api), path("terms/", views.terms, name="terms")]
`,
  "views.py": `from django import forms
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import LoginView
from django.template.loader import render_to_string
from django.urls import resolve
from rest_framework.decorators import api_view
from rest_framework.response import Response
def door(request): return LoginView.as_view()(request)
def terms(request): pass
@api_view()
def api(request): return Response(1)
def section(path): return resolve(path).url_name
def report(): return render_to_string("report.html")
class Search(forms.Form):
    words = forms.CharField()
def search(): return render_to_string("search.html", {"form": Search()})
def invite(address):
    form = PasswordResetForm({"email": address})
    form.is_valid()
    form.save(domain_override="example.invalid")
def spare(): return 1
`,
  "templates/report.html": '{% extends "admin/app_index.html" %}{% block content %}{% endblock %}',
  "templates/search.html": "{{ form.words.as_field_group }}",
  ...Object.fromEntries(PARTS.map((name) => [`templates/${name}`, `{% include "${partOf(name)}" %}`])),
  ...Object.fromEntries(PARTS.map((name) => [`templates/${partOf(name)}`, "Welcome"])),
  "test_other.py": `def test_other(): ${JSON.stringify(PARTS.map(partOf))}\n`,
};
const greeting = (place) => [`templates/${partOf(PARTS[place])}`, "Welcome", "Go away"];

for (const [fixtures, check, fatal] of [
  ["", 'views.section("/terms/") == "terms"', ["urls.py", '"terms/"', '"rules/"']],
  ["", 'redirect_to_login("next").url.startswith("/door/")', ["urls.py", '"door/"', '"gate/"']],
  ["", '"Welcome" in views.report()', greeting(0)],
  ["", '"Welcome" in views.search()', greeting(1)],
  ["client", 'b"Welcome" in client.get("/api/", HTTP_ACCEPT="text/html").content', greeting(2)],
  ["client", 'b"Welcome" in client.get("/door/").content', greeting(3)],
  ["admin_user, mailoutbox", 'views.invite(admin_user.email) or "Welcome" in mailoutbox[0].body', greeting(4)],
])
  testEdits(check as string, {
    ...checked(
      ["pytest_django", "rest_framework"],
      DJANGO,
      `import views\nfrom django.contrib.auth.views import redirect_to_login\ndef test_it(${fixtures}): assert ${check}\n`,
    ),
    harmless: [["views.py", "spare(): return 1", "spare(): return 2"]],
    fatal: [fatal],
  });

testEdits("A route's name among a column's options", {
  files: {
    ...DJANGO,
    "tables.py":
      'import django_tables2 as tables\nclass Books(tables.Table):\n    title = tables.Column(linkify=("terms", []))\n',
    "test_site.py": "from tables import Books\ndef test_it(): Books([]).rows\n",
  },
  bystander: "test_site.py::test_it",
  harmless: [["urls.py", '"door/"', '"gate/"']],
  fatal: [["urls.py", 'name="terms"', 'name="rules"']],
});

testEdits("A Flask template in a string", {
  ...checked(
    ["flask"],
    {
      "pytest.ini": "[pytest]\npythonpath = .\n",
      "shop.py": `from flask import Flask, render_template_string
app = Flask(__name__)
@app.get("/")
def home(): return render_template_string("<a href={{ url_for('terms') }}>")
@app.get("/terms")
def terms(): return "Terms"
`,
    },
    'from shop import app\ndef test_it(): assert "/terms" in app.test_client().get("/").text\n',
  ),
  harmless: [["shop.py", '"Terms"', '"Rules"']],
  fatal: [["shop.py", '"/terms"', '"/rules"']],
});
