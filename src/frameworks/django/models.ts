import { pathKey, symbolKey, wordKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { chainOf, type PythonSymbol, type Step, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { valueKey } from "../../languages/python/keys";
import { type ClassInfo, type ClassMember, classInfo, definitionOf } from "../../languages/python/resolve/classes";
import {
  declarationsOf,
  detach,
  isMadeBy,
  keyword,
  librariesOf,
  partsOf,
  type Site,
  sitesOf,
} from "../../languages/python/sites";
import { type Expr, isTagged } from "../../linking/expression";
import { classValueKey, instanceKey } from "../../linking/members";
import { ALL_ROWS, DJANGO, LIBRARY_ROWS, rowsKey, SOME_ROW } from "./keys";
import { RELATION, rowsNamed, rowsRelatedBy, targetsOf } from "./relations";

const MODEL = /^django\.(contrib\.gis\.)?db\.models\.(base\.)?Model$/;
/** What Django calls on a row that a test has only through a relation. */
const HOOK =
  /^(__\w+__|_?save\w*|_do_\w+|delete|a(save|delete)|\w*clean\w*|validate_\w+|from_db|refresh_from_db|natural_key|get_absolute_url|check)$/;
const MODEL_SIGNAL = /^django\.db\.models\.signals\.((pre|post)_(init|save|delete)|m2m_changed)$/;
/** Code that gets at any model by a string, and code that uses a library's models. */
const BY_STRING =
  /^(django\.apps\.apps|django\.core\.(serializers|management)|django\.contrib\.contenttypes|model_bakery|mixer|factory\.django|ddf)\b/;

export function linkModels(file: PythonFile): void {
  // A migration's models have no methods, and send no signal that names their sender.
  if (file.symbol("Migration")) return;
  for (const symbol of file.facts.symbols) {
    if (symbol.kind === "class") linkModelClass(file, symbol, classInfo(file.project, file.path, symbol.name));
    // What a model or an app's own set-up imports is no use of rows by a test.
    else if (!/(^|\.)ready$/.test(symbol.name)) linkUnnamedUses(file, symbol);
  }
  for (const site of sitesOf(file)) linkReceiver(file, site);
}

function linkModelClass(file: PythonFile, symbol: PythonSymbol, info: ClassInfo): void {
  const { out } = file;
  const { line, fields = [], steps = [] } = symbol;
  const key = file.keyOf(symbol);
  if (info.externals.some((base) => /^django\.apps\.(config\.)?AppConfig$|AdminConfig$/.test(base))) {
    out.edge(DJANGO, classValueKey(key), "is set up by", line, CONVENTION);
  }
  for (const [, names] of fields.filter(([name]) => name === "fixtures")) {
    out.edge(key, ALL_ROWS, "loads fixtures into", line, CONVENTION);
    for (const name of partsOf(names).texts) out.edge(key, pathKey(`fixtures/${name}`), "loads", line, CONVENTION);
  }
  const isField = ({ callee = "" }: Step): boolean =>
    /^django\.(\w+\.)*(db\.models|fields)\./.test(file.external(callee) ?? "");
  const isPlain = info.externals.length > 0 && info.externals.every((base) => MODEL.test(base));
  const isModel =
    info.externals.some(
      (base) => MODEL.test(base) || /\.models\.(?!\w*(Manager|QuerySet|Field|Choices)$)/.test(base),
    ) || steps.some(isField);
  if (
    !isModel ||
    info.externals.some((base) => /^django\.forms|^django\.db\.models\.(?!(base\.)?Model$)|Serializer|Admin/.test(base))
  ) {
    linkUnnamedUses(file, symbol);
    return;
  }

  // A model needs a migration even if it has no field of its own.
  out.declare(`${key}#table`, { kind: "variable", id: file.idOf(symbol), line, print: 0, minor: true, quiet: true });
  out.edge(wordKey("makemigrations"), `${key}#table`, "looks at", line, CONVENTION);
  const rows = rowsKey(symbol.name);
  const both = (other: string): void => {
    out.edge(rows, other, "relates to", line, CONVENTION);
    out.edge(other, rows, "relates to", line, CONVENTION);
  };
  out.edge(classValueKey(key), rows, "has", line, { timing: "stored" });
  out.edge(ALL_ROWS, rows, "may use", line, { confidence: 0.5 });
  for (const used of [key, instanceKey(key), SOME_ROW]) out.edge(rows, used, "is", line);
  for (const member of info.members.filter(isHook)) {
    const { file: home, symbol: name } = definitionOf(info, member);
    out.edge(rows, symbolKey(home, name), "comes with", line, CONVENTION);
  }
  // A library's base class, such as a user's, calls methods of its own choosing.
  if (!isPlain) {
    both(LIBRARY_ROWS);
    out.edge(rows, classValueKey(key), "is", line, CONVENTION);
  }
  const relations = steps.filter(({ callee = "" }) =>
    [callee, ...librariesOf(file, callee)].some((name) => RELATION.test(name)),
  );
  for (const step of steps.filter((each) => isField(each) || RELATION.test(each.callee ?? "")))
    file.claimed.set(step, "registration");
  for (const step of relations) {
    if (/GenericForeignKey$/.test(step.callee!)) both(ALL_ROWS);
    else if (step.call) for (const target of targetsOf(step.call)) detachModel(file, step, target);
  }
  const related = steps.flatMap((step) => {
    const isRelation = relations.includes(step);
    if (!step.call || /GenericForeignKey$/.test(step.callee ?? "")) return [];
    if (!isRelation && (step.role !== "value" || isField(step))) return [];
    return rowsRelatedBy(file.project, file.path, symbol.name, step.call);
  });
  for (const other of related) both(other ?? ALL_ROWS);
  if (related.includes(undefined)) out.edge(SOME_ROW, rows, "may relate to", line, { confidence: 0.5 });
  // An abstract base without relations would only tie together models that have nothing else in common.
  const isAbstract = file
    .symbol(`${symbol.name}.Meta`)
    ?.fields?.some(([name, value]) => name === "abstract" && value === true);
  if (!isAbstract || relations.length + related.length > 0) out.edge(rows, `${rows} heirs`, "may be", line, CONVENTION);
  for (const base of info.order.slice(1)) {
    out.edge(rows, rowsKey(base.name), "is", line);
    out.edge(`${rowsKey(base.name)} heirs`, rows, "may be", line, CONVENTION);
  }
}

/** `author.books.create(price=3)` sets a property by a keyword. */
function isHook({ kind, name, decorators = [] }: ClassMember): boolean {
  return kind === "method" && (HOOK.test(name) || decorators.some((chain) => tailOf(chain) === "setter"));
}

/** A relation gives a test the other model's rows, which is less than all its methods. */
function detachModel(file: PythonFile, step: Step, target: Expr): void {
  if (modelOf(file, target)) detach(file, step, [typeof target === "string" ? target : (chainOf(target) ?? "")]);
}

/** The rows of `Book`, `"Book"` or `"shelf.Book"`, if that is a model of the repository. */
function modelOf(file: PythonFile, expr: Expr | undefined): string | undefined {
  if (typeof expr === "string") return rowsNamed(expr);
  const [target] = declarationsOf(file, chainOf(expr));
  return target?.kind === "class" ? rowsKey(target.name) : undefined;
}

/** `apps.get_model("shelf", "Book")`, `baker.make("shelf.Book")`, `get_user_model()`, `User.objects`. */
function linkUnnamedUses(file: PythonFile, symbol: PythonSymbol): void {
  if (symbol.kind === "module") return;
  for (const [chain, use, line] of [symbol, ...(symbol.steps ?? [])].flatMap(({ refs }) => refs ?? [])) {
    const external = file.external(chain) ?? "";
    const isLoading = !/management/.test(external) || symbol.strings?.some(([text]) => /^(load|dump)data$/.test(text));
    const isLibraryModel =
      /^django\.contrib\.auth\.(get_user_model|authenticate)|^(?!django\.(db|forms)\b).*\.models\.[A-Z]/.test(external);
    const to = BY_STRING.test(external) && isLoading ? ALL_ROWS : isLibraryModel ? LIBRARY_ROWS : undefined;
    if (to && use !== "type")
      file.out.edge(file.keyOf(symbol), to, "may use", line, { timing: "stored", confidence: 0.5 });
  }
}

/**
 * A receiver runs for tests that have rows of its sender, or that use its signal. One for any other signal is left to the
 * language, which takes it to run for everyone.
 *
 *     @receiver(post_save, sender=Book)
 *     post_save.connect(index_book, sender="shelf.Book")
 */
function linkReceiver(file: PythonFile, site: Site): void {
  const { symbol, step, call, isDecorator, isOwn } = site;
  const isDecorated =
    isDecorator && /^django\.dispatch\.(dispatcher\.)?receiver$/.test(file.external({ expr: call.callee }) ?? "");
  if (!isDecorated && (site.name !== "connect" || isDecorator)) return;
  const given = isDecorated ? argument(call, 0, "signal") : (["name", site.receiver] as Expr);
  const signals = isTagged(given, "list") ? given[1] : [given];
  const sender = isDecorated ? keyword(call, "sender") : argument(call, 1, "sender");
  const sources = signals.map((signal) => {
    if (MODEL_SIGNAL.test(file.external({ expr: signal }) ?? "")) return modelOf(file, sender) ?? SOME_ROW;
    const [own] = isMadeBy(file, symbol, chainOf(signal) ?? "", /^django\.dispatch\.(dispatcher\.)?Signal$/)
      ? declarationsOf(file, chainOf(signal))
      : [];
    return own && valueKey(own);
  });
  const handler = chainOf(argument(call, 0, "receiver"));
  const functions = declarationsOf(file, handler).filter(({ kind }) => kind === "function");
  const keys = isDecorated ? [file.keyOf(symbol)] : functions.map(valueKey);
  if (keys.length === 0 || sources.includes(undefined) || (isDecorated && symbol.local)) return;
  for (const source of sources)
    for (const key of keys) file.out.edge(source!, key, "signals", call.line, { timing: "stored", ...CONVENTION });
  if (step && isOwn) file.claimed.set(step, "registration");
  // In a function, such as an app's `ready`, connecting is not calling.
  const names = [handler, chainOf(sender), ...signals.map(chainOf)].flatMap((chain) => chain ?? []);
  if (step || tailOf(symbol.name) === "ready")
    detach(file, step ?? symbol, isDecorated ? names.filter((chain) => chain === chainOf(sender)) : names);
}
