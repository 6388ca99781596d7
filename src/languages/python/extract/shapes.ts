import { REGISTERING } from "../../../linking/members";
import type { Assign, Call, Expression } from "../syntax/tree";
import type { Local, Scope } from "./scope";

/** Calls that make a path out of their arguments, or out of their receiver. */
const PATH_CALLS = new Set(
  "Path PurePath PosixPath PurePosixPath abspath realpath dirname normpath joinpath with_name with_suffix resolve absolute glob rglob iglob files".split(
    " ",
  ),
);

/** Calls that are kept whatever their arguments: they act on names, start processes, or request URLs. */
const NOTABLE_CALLS = new Set(
  [
    "getattr hasattr setattr vars dir globals locals eval exec getmembers getmodule getmro getdoc import_module __import__ iter_modules walk_packages",
    "load_command_class PackageLoader listdir scandir iterdir contents resource_listdir glob iglob rglob",
    "ForeignKey OneToOneField ManyToManyField",
    "attrgetter methodcaller __getattribute__ getattr_static render_doc",
    "main discover loadTestsFromTestCase loadTestsFromModule loadTestsFromName loadTestsFromNames makeSuite findTestCases",
    "testmod testfile DocTestSuite DocFileSuite DocTestFinder run_docstring_examples",
    "entry_points iter_entry_points load_entry_point run_module run_path spec_from_file_location SourceFileLoader walk __subclasses__ getfixturevalue get_data getsource multiple",
    "run Popen call check_call check_output system popen getoutput getstatusoutput spawn execv execvp create_subprocess_exec create_subprocess_shell",
    "get post put patch delete head options request open stream send websocket_connect goto invoke reverse",
    "generic build_request ws_connect urlopen visit reverse_lazy url_for url_path_for assertRedirects",
    "redirect resolve_url redirect_to_login HttpResponseRedirect HttpResponsePermanentRedirect RedirectResponse from_object config_from_object",
    "render_async render_unicode stream_template stream_template_string get_template select_template compile_expression",
    "render render_template render_to_string render_template_string TemplateResponse include_router register_blueprint mount",
  ]
    .join(" ")
    .split(" "),
);

/** The names of functions that may import what a dotted name says. */
export const LOADS_BY_NAME = /import|load|locate|resolve|include|by_name|dotted|symbol/i;

/** The methods by which the builtin containers are filled. */
export const FILLERS = new Set(["append", "appendleft", "add", "insert", "extend", "update", "setdefault"]);

export function isPathCall(name: string): boolean {
  return PATH_CALLS.has(name) || name === "join";
}

export function isContainerOrPathCall(name: string): boolean {
  return FILLERS.has(name) || name === "get" || isPathCall(name);
}

export function isSetDefault(node: Expression): node is Call {
  return node.kind === "call" && calledName(node) === "setdefault";
}

/** The name that a call is written with: `join` in `os.path.join(a, b)`. */
export function calledName({ callee }: Call): string {
  return lastName(callee);
}

export function lastName(node: Expression): string {
  return node.kind === "name" ? node.id : node.kind === "attribute" ? node.name : "";
}

/**
 * Whether an expression puts a string or a path together. Its pieces then mean nothing on their own.
 *
 *     Path(__file__).parent / "data" / name
 *     f"storage.backends.{backend}"
 */
export function isComposedText(node: Expression, scope: Scope): boolean {
  switch (node.kind) {
    case "template":
      return true;
    case "operation":
      if (node.operator === "%") return node.operands[0]!.kind === "text";
      if (node.operator !== "/" && node.operator !== "+") return false;
      if (node.operands.some((operand) => isText(operand, scope))) return true;
      return node.operator === "/" && isConstantName(node.operands[0]!);
    case "call": {
      const name = calledName(node);
      const receiver = node.callee.kind === "attribute" ? node.callee.object : undefined;
      if (name === "format") return receiver?.kind === "text";
      return name === "join" ? receiver?.kind !== "text" && node.args.length > 1 : PATH_CALLS.has(name);
    }
    case "attribute":
      return node.name === "parent" && isComposedText(node.object, scope);
    case "subscript":
      return (
        node.object.kind === "attribute" && node.object.name === "parents" && isComposedText(node.object.object, scope)
      );
    default:
      return false;
  }
}

function isText(node: Expression, scope: Scope): boolean {
  return (
    node.kind === "text" || isComposedText(node, scope) || (node.kind === "name" && holdsComposedText(node.id, scope))
  );
}

/** Whether a local is assigned such an expression, and nothing else. What it names then depends on how it is used. */
export function holdsComposedText(name: string, scope: Scope): boolean {
  const local = scope.find(name);
  return local !== undefined && isComposedLocal(local);
}

export function isComposedLocal(local: Local): boolean {
  if (local.values.length !== 1 || local.scope.kind !== "function") return false;
  if (local.composed === undefined) {
    const { value, element } = local.values[0]!;
    // Set first, since the value may mention the name itself.
    local.composed = false;
    local.composed = value !== null && !element && isComposedText(value, local.scope);
  }
  return local.composed;
}

function isConstantName(node: Expression): boolean {
  return /^_*[A-Z][A-Z_\d]+$|dir$|path$|root$|folder$|^_*here$/.test(lastName(node));
}

export function isWorthKeeping(node: Call, scope: Scope): boolean {
  if (NOTABLE_CALLS.has(calledName(node))) return true;
  const { args, keywords } = node;
  if (args[0] && isText(args[0], scope) && LOADS_BY_NAME.test(calledName(node))) return true;
  for (let index = 0; index < args.length + keywords.length; index++) {
    const given = index < args.length ? args[index]! : keywords[index - args.length]!.value;
    if (isEvaluable(given, scope) || isClient(given)) return true;
    if (given.kind !== "name") continue;
    if ((given.id === "self" && index >= args.length) || handsOnObject(node, given.id, scope)) return true;
  }
  return false;
}

/**
 *     Machine(model=self)
 *     App(middleware=layers)     # after `layers = [Timing()]`
 */
function handsOnObject({ callee }: Call, name: string, scope: Scope): boolean {
  const isMade = ({ value }: Local["values"][number]): boolean => {
    const first = value?.kind === "list" || value?.kind === "tuple" ? value.items[0] : value;
    return first?.kind === "call" && /^_?[A-Z]/.test(calledName(first));
  };
  const lastPart = lastName(callee);
  return (
    (/^[A-Z]/.test(lastPart) || REGISTERING.test(lastPart) || (name === "self" && callee.kind === "attribute")) &&
    (name === "self" || (scope.find(name)?.values.some(isMade) ?? false))
  );
}

/** `Shop(http=client)`: code that is handed a test's client makes that test's requests. */
export function isClient(node: Expression): boolean {
  const name = node.kind === "call" ? calledName(node) : lastName(node);
  return name.length >= "client".length && CLIENT_VALUE.test(name);
}

export const CLIENT_VALUE = /(client|transport)$/i;

/** A string, a name from outside the function, a new object of such a class, or a list that starts with one. */
function isEvaluable(node: Expression, scope: Scope): boolean {
  let root = node.kind === "list" || node.kind === "tuple" ? node.items[0] : node;
  if (root?.kind === "text" || root?.kind === "template") return true;
  if (root?.kind === "call" && /^_?[A-Z]/.test(calledName(root))) root = root.callee;
  while (root?.kind === "attribute") root = root.object;
  return root?.kind === "name" && !scope.find(root.id)?.chains[0]?.startsWith("$");
}

/** The words of `"total tax".split()`. */
export function splitLiteral({ callee, args: [separator] }: Call): string[] {
  if (callee.kind !== "attribute" || callee.object.kind !== "text") return [];
  const pieces = callee.object.value.split(separator?.kind === "text" ? separator.value : /\s+/);
  return pieces.map((piece) => piece.trim());
}

/** `if __name__ == "__main__"`. */
export function isMainGuard(condition: Expression | undefined): boolean {
  if (condition?.kind !== "operation" || condition.operator !== "==") return false;
  const { operands } = condition;
  return (
    operands.some((each) => each.kind === "name" && each.id === "__name__") &&
    operands.some((each) => each.kind === "text" && each.value === "__main__")
  );
}

/** `if TYPE_CHECKING`. */
export function isTypingGuard(condition: Expression | undefined): boolean {
  return (
    (condition?.kind === "name" && condition.id === "TYPE_CHECKING") ||
    (condition?.kind === "attribute" && condition.name === "TYPE_CHECKING")
  );
}

/** The names in a text that may be a type, unless it is a sentence. */
export function quotedTypes(text: string): string[] {
  const code = text.replace(/'[^']*'|"[^"]*"/g, (inner) => (inner.includes(" ") ? "" : inner));
  return /\w \w/.test(code) ? [] : (code.match(/[A-Za-z_]\w*(\.\w+)*/g) ?? []);
}

/** The attributes that a format string or an inline template reads: `total` in `"{order.total}"`. */
export function formattedAttributes(text: string): string[] {
  return [...text.matchAll(/\{[{ ]*\w*((?:\.\w+)+)/g)].flatMap(([, names]) => names!.slice(1).split("."));
}

/**
 * The class whose `__dict__` a chain goes through, as far as its spelling tells one from an instance.
 *
 *     type(self).__dict__.items()
 *     cls.__dict__
 */
export function classListedIn(node: Expression): Expression | undefined {
  if (node.kind !== "attribute") return undefined;
  const { name, object } = node;
  if (name !== "__dict__") return classListedIn(object);
  const last = object.kind === "call" ? calledName(object) : lastName(object);
  return /(^|_)(type|cls|[ck]lass|base)_*$/.test(last) ? object : undefined;
}

export function assignedName({ targets: [target] }: Assign): string {
  return target?.kind === "name" ? target.id : "";
}

/** The name that a decorator, a base or an annotation is written with. */
export function headName(node: Expression): string {
  return node.kind === "call"
    ? headName(node.callee)
    : node.kind === "subscript"
      ? headName(node.object)
      : lastName(node);
}
