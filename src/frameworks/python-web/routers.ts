import { fingerprintOf } from "../../graph/fingerprint";
import { symbolKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { type Call, type Chain, chainOf, type PythonSymbol } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { readKey } from "../../languages/python/keys";
import {
  callIn,
  declarationsOf,
  isTestCode,
  keyword,
  librariesOf,
  localOf,
  type Site,
  sitesOf,
} from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { textOf } from "./registrations";
import { linkToApp, openFile, type Place, type Router } from "./routing";

/** How a framework's apps and routers are made. */
export interface RouterClasses {
  id: string;
  apps?: RegExp;
  routers: RegExp;
  prefixKeyword: string;
  /** Whether a router's first argument is the start of its routes' names. */
  isNamed?: boolean;
}

export interface Routers {
  /** The router that a variable or local was made as. */
  named(file: PythonFile, symbol: PythonSymbol, chain: Chain | undefined): Router | undefined;
  /** The router that a call's receiver is, or a stand-in where it is not known, as with a parameter. */
  receiverOf(file: PythonFile, site: Site): Router & { isGuess?: boolean };
  /** The constructor calls of the routers that a file makes. They no longer run what they are given at load. */
  madeIn(file: PythonFile): { router: Router; site: Site }[];
  /**
   * An extension that is given an app or a router at the top level adds its own routes and hooks to the app. Call it once
   * routes are claimed.
   *
   *     api = Api(app)
   *     login_manager.init_app(app)
   */
  linkExtensions(file: PythonFile, placesOf: (project: Project, router: Router) => Place[]): void;
}

export function defineRouters(classes: RouterClasses): Routers {
  const make = (
    file: PythonFile,
    symbol: PythonSymbol,
    id: string,
    node: string,
    calls: Call[],
  ): Router | undefined => {
    for (const call of calls) {
      const libraries = librariesOf(file, chainOf(call.callee));
      const isApp = libraries.some((name) => classes.apps?.test(name));
      if (!isApp && !libraries.some((name) => classes.routers.test(name))) continue;
      const given = keyword(call, classes.prefixKeyword);
      const mayHide = keyword(call, "**") !== undefined || calls.length > 1;
      const prefix = isApp ? "" : given === undefined && !mayHide ? "" : textOf(file, symbol, mayHide ? null : given);
      const namespace = classes.isNamed && !isApp ? `${textOf(file, symbol, argument(call, 0, "name"))}.` : "";
      const uses = [symbol.kind === "variable" ? readKey(node) : node];
      const print = fingerprintOf(JSON.stringify([call.callee, call.args, call.keywords]));
      return { id, file: file.path, prefix, namespace, uses, print, gate: isApp ? node : undefined };
    }
    return undefined;
  };
  const inVariable = defineQuery(`${classes.id} router`, (project, path: string, name: string): Router | undefined => {
    const file = openFile(project, path);
    const symbol = file.symbol(name);
    const key = symbolKey(path, name);
    return (
      symbol &&
      make(
        file,
        symbol,
        key,
        key,
        (symbol.steps ?? []).flatMap(({ call }) => call ?? []),
      )
    );
  });

  const named: Routers["named"] = (file, symbol, chain = "") => {
    if (!chain.startsWith("$")) {
      const targets = declarationsOf(file, chain);
      const [only] = targets;
      return targets.length === 1 && only!.kind === "variable"
        ? inVariable(file.project, only!.file, only!.name)
        : undefined;
    }
    const local = localOf(file, symbol, chain);
    const calls = local?.values.flatMap((value) => callIn(value, 0) ?? []) ?? [];
    return local && make(file, local.holder, file.keyOf(local.holder) + chain, file.keyOf(local.holder), calls);
  };

  return {
    named,
    receiverOf(file, { symbol, receiver }) {
      const known = named(file, symbol, receiver);
      if (known) return known;
      const gate = /(^|[$.:_])(app|application)$/.test(receiver) ? "" : undefined;
      const uses = file.keysOf(["name", receiver]);
      return { id: `${file.path}:?${receiver}`, file: file.path, prefix: "", namespace: "", uses, gate, isGuess: true };
    },
    linkExtensions(file, placesOf) {
      for (const { symbol, step, call, isOwn } of isTestCode(file) ? [] : sitesOf(file)) {
        if (!isOwn || file.claimed.has(step!) || (symbol.kind !== "variable" && symbol.kind !== "statement")) continue;
        const own = symbol.kind === "variable" ? readKey(file.keyOf(symbol)) : file.keyOf(symbol);
        for (const given of [...call.args, ...(call.keywords ?? []).map(([, value]) => value)]) {
          const router = named(file, symbol, chainOf(given));
          for (const app of router?.uses ?? [])
            file.out.edge(app, own, "is extended by", call.line, { timing: "stored", confidence: 0.9 });
          if (!router || router.gate !== undefined) continue;
          for (const place of placesOf(file.project, router)) linkToApp(file, place, [own], call.line);
        }
      }
    },
    madeIn: (file) =>
      sitesOf(file).flatMap((site) => {
        const { symbol, step, call } = site;
        if (!/^[A-Z]/.test(site.name) || (step && (!site.isOwn || symbol.kind !== "variable"))) return [];
        const isMade = ([, value]: [string, Expr]): boolean =>
          JSON.stringify(callIn(value, 0)?.callee) === JSON.stringify(call.callee);
        const router = named(file, symbol, step ? symbol.name : symbol.locals?.find(isMade)?.[0]);
        if (router && step) file.claimed.set(step, router.gate === undefined ? "inert" : "registration");
        return router ? { router, site } : [];
      }),
  };
}
