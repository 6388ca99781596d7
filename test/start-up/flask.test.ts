import { testEdits } from "../support/edits";
import { python } from "../support/tools";

const files = {
  "shop/__init__.py": `from flask import Flask
def create_app():
    from . import admin, cart, extra
    app = Flask(__name__)
    app.register_blueprint(cart.bp)
    app.register_blueprint(admin.bp)
    return app
`,
  "shop/guards.py": `import functools
def staff(view):
    @functools.wraps(view)
    def wrapper(**given): return view(**given)
    return wrapper
def bare(view):
    def wrapper(**given): return view(**given)
    return wrapper
def limit(): raise KeyError
`,
  "shop/cart.py": `from flask import Blueprint
bp = Blueprint("cart", __name__)
@bp.route("/cart")
def show(): return "cart"
`,
  "shop/extra.py": `from .cart import bp
from .guards import bare, limit, staff
from flask.views import MethodView
@bp.route("/a")
@staff
def first(): return "a"
@bp.route("/b")
@bare
def second(): return "b"
class Card(MethodView):
    def get(self): return "card"
`,
  "shop/admin.py": `from flask import Blueprint
bp = Blueprint("admin", __name__, url_prefix="/admin")
@bp.route("/")
def home(): return "home"
`,
  "test_cart.py": `from shop import create_app
def test_cart(): assert create_app().test_client().get("/cart").text == "cart"
`,
};

const added = (code) => ["shop/extra.py", code];
const route = (args, view = "def fresh()") => added(`@bp.route(${args})\n${view}: return "new"`);

testEdits("Flask", {
  files,
  bystander: "test_cart.py::test_cart",
  command: (context) => [python(context, ["flask"]), "-c", "import test_cart; test_cart.test_cart()"],
  harmless: [
    route('"/new/<int:id>", methods=["POST"]'),
    route('"/new"', "@staff\ndef fresh()"),
    route('"/new"', '@bp.route("/newer")\ndef fresh()'),
    route('"/new"', "def home()"),
    route('"/new/<any(red, blue):colour>/<string(length=2):land>"'),
    added('bp.add_url_rule("/card", view_func=Card.as_view("card"))'),
    ["shop/admin.py", '"/admin"', '"/staff"'],
  ],
  fatal: [
    route('"/new"', "def show()"),
    route('"/new"', "def first()"),
    route('"/new"', "@bare\ndef fresh()"),
    route('"/new"', "def fresh(size=limit())"),
    route('"/new", endpoint="show"'),
    route('"/new", endpoint="a.b"'),
    route('"new"'),
    route('"/new/<integer:id>"'),
    route('"/new/<a>/<a>"'),
    route('"/new/<int:id"'),
    route('"/new", methods="POST"'),
    route('"/new", method=["POST"]'),
    added('@bp.get("/new", methods=["POST"])\ndef fresh(): pass'),
    added('bp.add_url_rule("/card", view_func=Card.as_view("show"))'),
    added('bp.add_url_rule("/card", view_func=Card.as_view())'),
    ["shop/admin.py", '"admin"', '"cart"'],
    ["shop/admin.py", '"admin"', '"ad.min"'],
    ["shop/admin.py", '"/admin"', '"admin"'],
    ["shop/admin.py", "url_prefix", "prefix"],
  ],
});
