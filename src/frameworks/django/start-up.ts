/** What Django checks as it imports a URL conf: https://docs.djangoproject.com/en/stable/ref/urls/ */

import { unique } from "../../base/collections";
import { type Fingerprint, fingerprintOf } from "../../graph/fingerprint";
import { HOLE, symbolKey } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { type Call, calleeName, chainOf, type PythonSymbol, receiverOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { isSureRegex } from "../../languages/python/regex";
import { type ClassInfo, classInfo, memberOf } from "../../languages/python/resolve/classes";
import { callIn, declarationsOf, type Site, sitesOf } from "../../languages/python/sites";
import { type Expr, isTagged } from "../../linking/expression";
import { Doubts, type Parameters } from "../python-doubts/doubts";
import { unaliased } from "../python-doubts/written";
import { itemsOf } from "../python-web/lists";
import { textOf } from "../python-web/registrations";
import { openFile } from "../python-web/routing";
import { reviewQuerySets } from "./query-sets";
import { baseNameOf, INCLUDE, includedBy, isList, listAddedTo, PATTERN, restRouters } from "./urls";

const PATH: Parameters = { names: ["route", "view", "kwargs", "name"], required: 2 };
const REGISTER: Parameters = { names: ["prefix", "viewset", "basename"], required: 2 };
const PLACEHOLDER = /<(?:(?:str|int|slug|uuid|path):)?([a-z_]\w*)>/gi;
const VIEW_DECORATOR = /^django\.(views\.decorators|contrib\.(auth|admin\.views)\.decorators)\./;

const PLAIN_DECORATOR = /\.(login_required|csrf_exempt|never_cache|staff_member_required)$/;
/** Django's own views that are mostly used as they are, with the options that they take. */
const STOCK_VIEWS: [view: RegExp, options: RegExp][] = [
  [/^django\.views\.generic\.(base\.)?TemplateView$/, /^(template_name|content_type|extra_context)$/],
  [/^django\.views\.generic\.(base\.)?RedirectView$/, /^(url|pattern_name|permanent|query_string)$/],
  [/^django\.contrib\.auth\.views\.Log(in|out)View$/, /^(template_name|next_page|extra_context)$/],
];

export function linkStartUp(file: PythonFile): void {
  for (const symbol of file.facts.symbols.filter((each) => isList(file, each))) {
    const review = new Review(file, symbol);
    review.list(symbol.value);
    review.link({ symbol, call: symbol });
  }
  const baseNames = new Set<string>();
  for (const site of sitesOf(file)) {
    const { symbol, call, name, receiver } = site;
    const review = new Review(file, symbol);
    const router = name === "register" ? restRouters.named(file, symbol, receiver) : undefined;
    if (router) review.viewSet(site, (base) => baseNames.size === baseNames.add(`${router.id} ${base}`).size);
    else if (site.isOwn && listAddedTo(file, site)) review.list(call.args.at(-1));
    review.link(site);
  }
}

class Review extends Doubts {
  constructor(
    file: PythonFile,
    private readonly symbol: PythonSymbol,
  ) {
    super(file);
  }

  list(list: Expr | undefined): void {
    for (const item of itemsOf(list)) {
      const call = callIn(item, 0);
      const kind = this.kindOf(call);
      if (call && PATTERN.test(kind)) this.pattern(call, kind.endsWith(".path"));
      else if (call && kind.endsWith(".i18n_patterns")) this.list(["list", call.args]);
      // Not kept, as a comprehension is not.
      else if (item === null) this.doubt(`item ${this.symbol.print}`);
      else if (!this.isOwnName(item)) this.otherItem(item);
    }
  }

  /** A function that builds patterns counts by the code that it runs, which the views that it names are not. */
  private otherItem(item: Expr): void {
    const [builder] = declarationsOf(this.file, chainOf(callIn(item, 0)?.callee));
    if (builder?.kind !== "function") this.doubt("item", this.written(item));
    else this.doubt(`${JSON.stringify(item)} ${printOf(this.file.project, builder.file, builder.name)}`);
  }

  /** `router.register("books", BookViewSet)` */
  viewSet(site: Site, isTaken: (baseName: string) => boolean): void {
    const { call } = site;
    this.arguments(call, REGISTER);
    this.regex(argument(call, 0, "prefix"));
    const given = argument(call, 1, "viewset");
    const base = baseNameOf(this.file, site);
    const info = this.classOf(chainOf(given));
    const lacksName =
      argument(call, 2, "basename") === undefined && !(info && memberOf(info, "queryset")?.kind === "field");
    if (lacksName || !info?.externals.some((name) => /ViewSet/.test(name)) || isTaken(base))
      this.doubt(`view set ${base} ${JSON.stringify([call.args, call.keywords])}`);
  }

  private kindOf(call: Call | undefined): string {
    return (call && this.file.external({ expr: call.callee })) ?? "";
  }

  private classOf(chain: string | undefined): ClassInfo | undefined {
    const [target, other] = declarationsOf(this.file, chain);
    return target?.kind === "class" && !other ? classInfo(this.file.project, target.file, target.name) : undefined;
  }

  /** Another list, or the `urls` of a router or a site. One that is missing changes the load already. */
  private isOwnName(item: Expr | undefined): boolean {
    return this.file
      .resolve(chainOf(item) ?? "")
      .some(({ target, rest }) => target.kind === "variable" && /^(urls)?$/.test(rest.join()));
  }

  private pattern(call: Call, isPath: boolean): void {
    const [route, view, extra] = PATH.names.map((name, place) => argument(call, place, name));
    this.arguments(call, PATH, view);
    if (extra !== undefined && extra !== null && !isTagged(extra, "object")) this.doubt("kwargs", this.written(extra));
    if (isPath) this.path(route);
    else this.regex(route);
    const made = callIn(view, 0);
    if (made && INCLUDE.test(this.kindOf(made))) this.include(made);
    else if (isTagged(view, "list")) {
      this.list(view[1][0]);
      this.doubt(`tuple ${view[1].length}`);
    } else this.view(view);
  }

  private text(route: Expr | undefined): string {
    const text = textOf(this.file, this.symbol, route);
    if (text.includes(HOLE)) this.doubt("route", this.written(route));
    return text;
  }

  private path(route: Expr | undefined): void {
    const text = this.text(route);
    const names = Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name);
    if (unique(names).length < names.length) this.doubt(`route ${text}`);
    for (const part of text.replace(PLACEHOLDER, "").match(/<[^>]*>/g) ?? []) this.doubt(`route ${part}`);
  }

  private regex(route: Expr | undefined): void {
    const text = this.text(route);
    if (!isSureRegex(text)) this.doubt(`route ${text}`);
  }

  private include(call: Call): void {
    const { target, confs, pairName } = includedBy(this.file, this.symbol, call);
    const given = argument(call, 0, "arg");
    this.arguments(call, { names: ["arg", "namespace"], required: 1 }, given);
    const isNamed = pairName !== undefined || (confs.length > 0 && confs.every(({ appName }) => appName !== undefined));
    if (argument(call, 1, "namespace") !== undefined && !isNamed)
      this.doubt(`namespace ${JSON.stringify(call.args[0])}`);
    if (confs.length === 0) this.list(target);
  }

  private view(view: Expr | undefined): void {
    const made = callIn(view, 0);
    if (made && calleeName(made) === "as_view") this.classView(made);
    else if (made?.args.length === 1 && this.isView(made.args[0]) && !this.classOf(chainOf(made.callee)))
      this.wrapped(made);
    else if (made && this.classOf(chainOf(made.callee))) this.instance(made);
    else if (!this.isCallable(view)) this.doubt("view", this.written(view));
  }

  /** `LatestBooksFeed()` runs its constructor, and none of what answers a request. */
  private instance({ callee, args, keywords = [] }: Call): void {
    const info = this.classOf(chainOf(callee))!;
    const init = memberOf(info, "__init__");
    const about = JSON.stringify([callee, args, keywords, info.externals, memberOf(info, "__call__") !== undefined]);
    if (init) this.need(about, symbolKey(init.file, init.symbol));
    else this.doubt(about);
    for (const value of [...args, ...keywords.map(([, each]) => each)]) reviewQuerySets(this, value);
  }

  private isView(expr: Expr | undefined): boolean {
    return callIn(expr, 0) !== undefined || this.isCallable(expr);
  }

  /** `staff_only(view)` or `cache_page(60)(view)`. A decorator that has taken one view takes another. */
  private wrapped({ callee, args, keywords = [] }: Call): void {
    this.view(args[0]);
    const made = callIn(callee, 0);
    const name = this.file.external({ expr: made?.callee ?? callee }) ?? "";
    if (!VIEW_DECORATOR.test(name)) this.doubt("decorator", this.written(["call", callee, [], keywords]));
    else if (made || keywords.length > 0 || !PLAIN_DECORATOR.test(name)) {
      const given = [made?.args.map((arg): [string, Expr] => ["", arg]), made?.keywords, keywords].flatMap(
        (each) => each ?? [],
      );
      this.doubt(`${name} ${made !== undefined} ${given.map(([each]) => `${each}=`)}`);
      for (const [, value] of given) reviewQuerySets(this, value);
    }
  }

  private isCallable(view: Expr | undefined): boolean {
    const [target] = declarationsOf(this.file, chainOf(view));
    if (target?.kind === "function") return true;
    const { expr } = unaliased(this.written(view));
    return this.isOwnName(view) && Array.isArray(expr) && /^(call|name|member)$/.test(expr[0]);
  }

  /** Each keyword must be an attribute of the class, and only a view set takes its actions by position. */
  private classView(call: Call): void {
    const chain = receiverOf(chainOf(call.callee) ?? "");
    const info = this.classOf(chain);
    const bases = info?.externals ?? [this.file.external(chain) ?? chain];
    const isViewSet = bases.some((name) => /ViewSet/.test(name));
    const [, stock] = STOCK_VIEWS.find(([view]) => bases.some((name) => view.test(name))) ?? [];
    const isView = info ? !memberOf(info, "as_view") && (isViewSet || bases.some((name) => /View$/.test(name))) : stock;
    if (!isView) this.doubt("class", this.written(["call", call.callee, []]));
    if (call.args.length !== Number(isViewSet)) this.doubt(`actions ${chain} ${call.args.length}`);
    for (const [name, value] of call.keywords ?? []) {
      const isOwn = info && /^(field|unset)$/.test(memberOf(info, name)?.kind ?? "");
      if (!isOwn && !stock?.test(name)) this.doubt(`option ${name} ${bases}`);
      reviewQuerySets(this, value);
    }
  }
}

/** Covers the functions that it calls, and theirs. */
const printOf = defineQuery("django builder print", (project, path: string, name: string): Fingerprint => {
  const functions = new Map([[symbolKey(path, name), { file: path, name }]]);
  const prints: Fingerprint[] = [];
  for (const each of functions.values()) {
    const file = openFile(project, each.file);
    const { print = 0, refs = [] } = file.symbol(each.name) ?? {};
    prints.push(print);
    for (const [chain, use] of refs) {
      if (use !== "call" && use !== "chained") continue;
      for (const callee of declarationsOf(file, chain))
        if (callee.kind === "function") functions.set(symbolKey(callee.file, callee.name), callee);
    }
  }
  return fingerprintOf(...prints);
});
