/** Product code mostly requests other servers. These are the signs that, for some test, it may request the app itself. */
import { CLIENT_VALUE } from "../../languages/python/extract/shapes";
import { type Call, chainOf, type PythonSymbol, tailOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import type { Resolution } from "../../languages/python/resolve/names";
import { callIn, isTestCode, librariesOf, partsOf, sitesOf } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";

/** The gate of product code's requests to URLs that cannot be read. */
export const WAY_TO_APP = "python way to the app";
/** The gate of product code's calls on what may be a test client: the test has one, whether or not it is seen to hand it over. */
export const HAS_CLIENT = "python test client";
/** A client that talks to a server, so that no app of the test's own is needed. */
export const NETWORK_CLIENT = "python network client";

const IN_PROCESS =
  /(^|[.:])(\w*TestClient|test_client|TestApp|FlaskClient|[AW]SGITransport|APIClient)$|^(django|werkzeug)\.test\b.*Client$/;
const SERVER =
  /^(uvicorn|hypercorn|daphne|gunicorn|granian|waitress|wsgiref\.simple_server|werkzeug\.serving)\b|LiveServerTestCase$/;
const STARTS_SERVER =
  /^(uvicorn|hypercorn|waitress|wsgiref|werkzeug)\.(\w+\.)?(run|run_simple|serve|Server|(make|create)_server)$/;
const TEST_LIBRARY = /^(pytest|unittest|django\.test|rest_framework\.test|django_webtest|webtest)\b/;
const SERVER_NAME = /^live_?server|^(\w*app|application)\.run$/;
/** A local address, a command that serves, or the variable that says where a server runs. */
const SERVER_TEXT =
  /^(https?|wss?):\/\/(localhost|127\.|0\.0\.0\.0|\[::1\])|\b(uvicorn|gunicorn|hypercorn|runserver)\b|^(\w+_)?(BASE|API|APP|SERVER|SERVICE|SITE)_(URL|HOST)$/;

export function linkWaysToApp(file: PythonFile): void {
  const isTest = isTestCode(file);
  const servesTests = file.facts.symbols[0]!.imports?.some(([module]) => TEST_LIBRARY.test(module));
  for (const symbol of file.facts.symbols) {
    const open = (gate: string, verb: string): void => file.out.edge(file.keyOf(symbol), gate, verb, symbol.line);
    const chains = [symbol, ...(symbol.steps ?? [])].flatMap(({ refs = [] }) => refs.map(([chain]) => chain));
    const members = symbol.members?.map(([name]) => name) ?? [];
    const isInProcess =
      members.includes("test_client") ||
      chains.some((chain) => /(client|transport|testapp)$/i.test(chain) && isInProcessClient(file, chain));
    const namesClient = [...(symbol.parameters ?? []), ...members, ...chains].some((name) => CLIENT_VALUE.test(name));
    if ((isTest || servesTests) && (isInProcess || namesClient)) open(HAS_CLIENT, "has a client");
    if (!isTest) {
      if (isInProcess) open(WAY_TO_APP, "makes a test client");
      const starts = (chain: string): boolean =>
        /serve|run/i.test(chain) && STARTS_SERVER.test(file.external(chain) ?? "");
      if (chains.some(starts)) for (const gate of [WAY_TO_APP, NETWORK_CLIENT]) open(gate, "starts a server");
    } else if (
      hasServer(file, symbol, chains, members) ||
      (!isInProcess && textsIn(symbol).some((text) => SERVER_TEXT.test(text)))
    ) {
      for (const gate of [WAY_TO_APP, NETWORK_CLIENT]) open(gate, "has a server");
    } else if (storesClient(symbol, members)) open(WAY_TO_APP, "hands over");
  }
  for (const { symbol, call } of isTest ? sitesOf(file) : []) {
    if (handsOverClient(file, call)) file.out.edge(file.keyOf(symbol), WAY_TO_APP, "hands over", call.line);
  }
}

function isInProcessClient(file: PythonFile, chain: string): boolean {
  return tailOf(chain) === "test_client" || librariesOf(file, chain).some((name) => IN_PROCESS.test(name));
}

function hasServer(file: PythonFile, { parameters = [] }: PythonSymbol, chains: string[], members: string[]): boolean {
  return (
    [...parameters, ...members, ...chains].some((name) => SERVER_NAME.test(name)) ||
    chains.some(
      (chain) => /serve|run|corn|daphne|granian|config/i.test(chain) && SERVER.test(file.external(chain) ?? ""),
    )
  );
}

function textsIn(symbol: PythonSymbol): string[] {
  const stretches = [symbol, ...(symbol.steps ?? [])];
  const calls = [
    ...stretches.flatMap(({ calls = [] }) => calls),
    ...(symbol.steps ?? []).flatMap(({ call }) => call ?? []),
  ];
  const exprs = [
    symbol.value,
    symbol.result,
    ...stretches.flatMap(({ texts = [] }) => texts.map(([expr]) => expr)),
    ...[...(symbol.locals ?? []), ...(symbol.fields ?? [])].map(([, value]) => value),
    ...calls.flatMap(({ args, keywords = [] }) => [...args, ...keywords.map(([, value]) => value)]),
  ];
  return [
    ...stretches.flatMap(({ strings = [] }) => strings.map(([text]) => text)),
    ...exprs.flatMap((expr) => partsOf(expr).texts),
  ];
}

/** `sdk.session = client`, in a test or fixture that is given one. */
function storesClient({ parameters = [], effects }: PythonSymbol, members: string[]): boolean {
  if (!parameters.some((name) => CLIENT_VALUE.test(name))) return false;
  const places = (effects?.writes ?? []).flatMap(([place, origins]) =>
    origins && !place.startsWith("self.") ? place : [],
  );
  return (
    places.some((place) => /(client|session|http|requests|httpx)$/i.test(place)) ||
    members.some((name) => /^_?(\w*client|http|transport)$/.test(name))
  );
}

/** A test's own helpers are read like the test, so giving them the client does not count. */
function handsOverClient(file: PythonFile, { callee, args, keywords = [] }: Call): boolean {
  const isClient = (given: Expr): boolean => CLIENT_VALUE.test(chainOf(callIn(given, 0)?.callee ?? given) ?? "");
  if (![...args, ...keywords.map(([, value]) => value)].some(isClient)) return false;
  const isHelper = ({ target }: Resolution): boolean =>
    target.kind === "external" ? /Client$/.test(target.name) : isTestCode({ path: target.file });
  const resolutions = file.resolve(chainOf(callee) ?? "");
  return resolutions.length === 0 || !resolutions.every(isHelper);
}
