import { testEdits } from "../support/edits";
import { python } from "../support/tools";

const files = {
  "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = shop.settings\npythonpath = .\n",
  "shop/__init__.py": "",
  "shop/settings.py": `SECRET_KEY = "for-tests"
ROOT_URLCONF = "shop.urls"
INSTALLED_APPS = ["shop", "django.contrib.auth", "django.contrib.contenttypes", "django.contrib.admin"]
`,
  "shop/models.py": `from django.db import models
class Book(models.Model):
    year = models.IntegerField()
class Kind(models.TextChoices):
    BOOK = "b", "Book"
`,
  "shop/admin.py": `from django.contrib import admin
from django.urls import path
from shop.models import Book
@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    def get_urls(self): return [path("export/", self.admin_site.admin_view(self.export))] + super().get_urls()
    def export(self, request): return "csv"
`,
  "shop/more.py": "urlpatterns = []\n",
  "shop/urls.py": `from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.urls import include, path, re_path
from django.views.decorators.cache import cache_page
from django.views.generic import TemplateView
from rest_framework.routers import SimpleRouter
from shop import views
router = SimpleRouter()
router.register("things", views.Things, basename="thing")
# ROUTER
def prefix(): return "one/"
def built(): return [path(prefix(), views.other)]
urlpatterns = [
    # PATTERN
    path("cart/", views.cart, name="cart"),
    path("api/", include(router.urls)),
    path("kept/", cache_page(60)(views.staff(views.cart))),
    path("built/", include(built())),
    path("admin/", admin.site.urls),
    path("feed/", views.News()),
    path("form/", views.Form.as_view()),
]
`,
  "shop/views.py": `from django.contrib.syndication.views import Feed
from django.http import HttpResponse
from django.views.generic import ListView
from django import forms
from rest_framework import serializers, viewsets
from django.utils.decorators import method_decorator
from django.views import View
from rest_framework.decorators import action
from shop.models import Book
class Form(View):
    def get(self, request): pass
    def post(self, request): pass
def cart(request): return HttpResponse("cart")
def other(request): return HttpResponse("other")
def staff(view): return view
class Books(ListView):
    size = 1
    queryset = Book.objects.all()
class News(Feed):
    def items(self): return []
class Search(forms.Form):
    words = forms.CharField(max_length=9)
class Part(serializers.Serializer):
    name = serializers.CharField(read_only=True)
class Whole(serializers.Serializer):
    parts = Part(many=True)
class Things(viewsets.ViewSet):
    # THINGS
    def retrieve(self, request, **lookup): pass
`,
  "test_cart.py":
    'from django.urls import reverse\ndef test_cart(client): assert client.get(reverse("cart")).content == b"cart"\n',
};

const pattern = (code) => ["shop/urls.py", "# PATTERN", `${code},`];
const viewSet = (args) => ["shop/urls.py", "# ROUTER", `router.register("more", ${args})`];
const ofThings = (code) => ["shop/views.py", "# THINGS", code];
const choices = (second) => ["shop/models.py", `    OTHER = ${second}`];
const querySet = (calls) => ["shop/views.py", "all()", calls];

testEdits("Django", {
  files,
  bystander: "test_cart.py::test_cart",
  command: (context) => [
    python(context, ["pytest_django", "rest_framework"]),
    "-m",
    "pytest",
    "-p",
    "no:cacheprovider",
  ],
  harmless: [
    pattern('path("new/<int:id>/", views.other, name="new")'),
    pattern('path("new/", login_required(views.Books.as_view(size=2)))'),
    pattern('path("new/", include("shop.more"))'),
    pattern('path("new/", TemplateView.as_view(template_name="new.html"))'),
    pattern('path("new/", cache_page(30)(views.other))'),
    pattern('path("new/", views.staff(views.Books.as_view()))'),
    pattern('re_path(r"^new/(?P<id>\\d+)/$", views.other)'),
    viewSet('views.Things, basename="more"'),
    querySet('filter(year__gt=1990).order_by("-year")'),
    ["shop/views.py", '"other"', '"another"'],
    ["shop/views.py", "return []", "return [1]"],
    ofThings('lookup_field = "slug"'),
    ["shop/views.py", "max_length=9", 'max_length=20, required=False, label="Words"'],
    ["shop/views.py", "CharField(read_only=True)", "IntegerField(write_only=True, min_value=1)"],
    ["shop/views.py", "many=True", 'many=True, source="pieces"'],
    choices('"t", "Toy"'),
    ["shop/admin.py", '"csv"', '"tsv"'],
  ],
  fatal: [
    pattern('path("new/<integer:id>/", views.other)'),
    pattern('path("new/<int: id>/", views.other)'),
    pattern('re_path(r"^new/(?P<id>\\d+/$", views.other)'),
    pattern('path("new/")'),
    pattern('path("new/", "views.other")'),
    pattern('path("new/", views.other())'),
    pattern('path("new/", views.other, "new")'),
    pattern('path("new/", views.other, nme="new")'),
    pattern('path("new/", views.other.as_view())'),
    pattern('path("new/", views.Books())'),
    pattern('path("new/", views.Books.as_view(colour=1))'),
    pattern('path("new/", views.Things.as_view())'),
    pattern('path("new/", include("shop.gone"))'),
    pattern('path("new/", include("shop.more", namespace="more"))'),
    pattern('path("new/", TemplateView.as_view(template="new.html"))'),
    pattern('path("new/", cache_page()(views.other))'),
    ["shop/views.py", "return view", "return None"],
    ["shop/urls.py", '"one/"', '"<integer:one>/"'],
    viewSet("views.Things"),
    viewSet('views.Things, basename="thing"'),
    querySet("filter(yaer=1990)"),
    querySet("recent()"),
    ofThings('lookup_url_kwarg = "thing-id"'),
    ofThings('lookup_value_regex = "("'),
    ["shop/views.py", "max_length=9", 'max_length="nine"'],
    ["shop/views.py", "max_length=9", "allow_blank=True"],
    ["shop/views.py", "read_only=True", "read_only=True, required=True"],
    ["shop/views.py", "read_only=True", 'default="a", required=True'],
    ["shop/views.py", "CharField(read_only=True)", "SerializerMethodField(write_only=True)"],
    ["shop/views.py", "CharField(read_only=True)", "CharField(many=True)"],
    ["shop/views.py", "class Whole", "    def __init__(self): pass\nclass Whole"],
    ofThings("def get_extra_actions(self): return []"),
    ofThings("@action(detail=True)\n    def update(self, request): pass"),
    ["shop/views.py", "class Books", '@method_decorator(staff, name="post")\nclass Books'],
    ["shop/views.py", "def get(self, request): pass", "async def get(self, request): pass"],
    choices('"b", "Brochure"'),
    ["shop/admin.py", "super().get_urls()", "super().get_urls"],
    ["shop/admin.py", "    def __init__(self): pass"],
  ],
});
