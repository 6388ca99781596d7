import { testEdits } from "../support/edits";
import { python } from "../support/tools";

const files = {
  "manage.py": `import os, sys
from django.core.management import execute_from_command_line
os.environ["DJANGO_SETTINGS_MODULE"] = "shop.settings"
execute_from_command_line(sys.argv)
`,
  "shop/__init__.py": "",
  "shop/settings.py": `SECRET_KEY = "for-tests"
ROOT_URLCONF = "shop.urls"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
INSTALLED_APPS = ["shop", "django.contrib.admin", "django.contrib.auth", "django.contrib.contenttypes"]
SILENCED_SYSTEM_CHECKS = [f"admin.E4{number:02}" for number in range(11)]
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware"]
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
LOGIN_URL = "sign-in"
`,
  "shop/models.py": "from django.db import models\nclass Book(models.Model):\n    def spine(self): return 1\n",
  "shop/admin.py": `from django.contrib import admin
from shop.models import Book
@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["spine", "mark"]
    def mark(self, book): return 2
`,
  "shop/views.py": `from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, JsonResponse
from rest_framework import serializers
from shop.models import Book
def page(request, pk=None): return HttpResponse()
@login_required
def mine(request): pass
@login_required(login_url="staff-door")
def staff(request): pass
class Links(serializers.HyperlinkedModelSerializer):
    cover = serializers.HyperlinkedIdentityField(view_name="cover")
    class Meta:
        model = Book
        fields = ["url", "cover"]
def links(request): return JsonResponse(Links(Book(pk=1), context={"request": request}).data)
`,
  "shop/urls.py": `from django.contrib.auth.views import PasswordResetView
from django.urls import path
from django.views.generic import RedirectView
from shop import views
urlpatterns = [
    path("in/", views.page, name="sign-in"),
    path("door/", views.page, name="staff-door"),
    path("new/", views.page, name="new"),
    path("sent/", views.page, name="password_reset_done"),
    path("covers/<pk>/", views.page, name="cover"),
    path("books/<pk>/", views.page, name="book-detail"),
    path("terms/", views.page, name="terms"),
    path("mine/", views.mine),
    path("staff/", views.staff),
    path("links/", views.links),
    path("old/", RedirectView.as_view(pattern_name="new")),
    path("reset/", PasswordResetView.as_view()),
]
`,
  "shop/tests.py": `from django.test import TestCase
class Tests(TestCase):
    def test_pages(self):
        self.client.get("/mine/")
        self.client.get("/staff/")
        self.client.get("/links/")
        self.client.get("/old/")
        self.client.post("/reset/", {"email": "nobody@example.invalid"})
`,
};

const renamed = (name) => ["shop/urls.py", `, name="${name}"`, ', name="other"'];

testEdits("Names that Django looks up by itself", {
  files,
  bystander: "shop/tests.py::Tests::test_pages",
  command: (context) => [python(context, ["django", "rest_framework"]), "-B", "manage.py", "test"],
  harmless: [renamed("terms"), ["shop/admin.py", "return 2", "return 3"]],
  fatal: [
    ...["sign-in", "staff-door", "new", "password_reset_done", "cover", "book-detail"].map(renamed),
    ["shop/admin.py", "def mark", "def label"],
    ["shop/models.py", "def spine", "def back"],
  ],
});
