import type { Analysis } from "../analysis/analyse";
import { derived } from "../base/collections";
import { isFurniture } from "../base/furniture";
import { matchesAny } from "../base/globs";
import { folderOf, nameOf } from "../base/paths";
import { languageOf } from "../graph/facts";
import { ANY_SCRIPT, commandKey, fileKey, loadKey, pathKey, ROOT, runKey, suiteKey, wordKey } from "../graph/keys";
import type { Suite } from "../graph/plugins";
import { hasUser, usedBy } from "../graph/reach/cone";
import { networkOf } from "../graph/reach/network";
import { suitesOwning } from "../graph/suites";
import { claimsItsFolder } from "./claims";
import type { Names, Naming } from "./names";

/** Formats that list files. Any other may be a template, which includes them. */
const LISTING = /\.(json|ya?ml|toml|cfg|ini|lock)$/;

/** A search that fails may cross the whole graph, so after this many, one pass from the other end takes their place. */
const MOST_SEARCHES = 64;

/** Says whether a test, or another user, reaches any of some nodes. */
const searchOf = derived(({ graph, users }: Analysis): ((nodes: number[]) => boolean) => {
  const network = networkOf(graph);
  const isUser = (node: number): boolean => graph.kindOf(node) === "test" || users?.has(node) === true;
  let searches = 0;
  let isUsed: Uint8Array | undefined;
  return (nodes) => {
    if (++searches <= MOST_SEARCHES) return hasUser(network, nodes, isUser);
    isUsed ??= usedBy(network, [...graph.nodesOfKind("test"), ...(users ?? [])]);
    return nodes.some((node) => isUsed![node]);
  };
});

/** How the rest of the repository gets at one file. */
export class Usage {
  readonly isSource: boolean;
  private discovered: boolean | undefined;
  private onlyRun: boolean | undefined;

  constructor(
    private readonly analysis: Analysis,
    private readonly path: string,
  ) {
    this.isSource = languageOf(analysis.project, path) !== undefined || this.find(loadKey(path)).length > 0;
  }

  loadNodes(): number[] {
    return this.find(loadKey(this.path));
  }

  /** The loads of the source that the file has settings for, as a `package.json` has for its folder. */
  governed(): number[] {
    const { project } = this.analysis;
    const languages = project.plugins.languages.filter((language) => language.governs?.(this.path));
    const paths = languages.flatMap((language) => project.under(folderOf(this.path)).filter(language.owns));
    return paths.flatMap((path) => this.find(loadKey(path)));
  }

  /** The nodes through which the file may be run as a program. */
  executors(): number[] {
    const { path } = this;
    const keys = [runKey(path), commandKey(nameOf(path)), fileKey(path), pathKey(path), pathKey(`${ROOT}/${path}`)];
    return this.find(...keys, ...(this.isSource ? [] : [ANY_SCRIPT]));
  }

  /** The strings that name the file, or the data that mentions it, and are close enough to count. */
  namings(names: Names, holders: string[], exactOnly: boolean): Naming[] {
    // A folder of modules is named for many reasons other than reading them as text.
    const isImported = this.isSource && this.isDiscovered();
    const counts = (path: string, { node, fit, typed }: Naming): boolean => {
      if (exactOnly) return fit === "exact";
      if (isImported && !typed) return fit === "folder" && !this.isItsUrl(node) && this.isOnlyRun();
      if (isImported) return fit !== "loose" || this.analysis.graph.keyOf(node).includes(ROOT);
      return fit !== "loose" || !isFurniture(path) || (typed && this.analysis.graph.keyOf(node).includes(ROOT));
    };
    const own = names.of(this.path).filter((naming) => counts(this.path, naming));
    const indirect = holders.flatMap((holder): Naming[] => {
      // Data does not account for source, which may be loaded from there in any way.
      if (languageOf(this.analysis.project, this.path))
        return names.of(holder).flatMap((naming) => (naming.fit === "loose" ? [] : { ...naming, fit: "loose" }));
      // A path that could be any file's does not count for a README, so it does not through a manifest that lists one.
      const onlyLists = LISTING.test(holder) && isFurniture(this.path);
      return names.of(holder).filter((naming) => counts(holder, naming) && !(onlyLists && naming.isBlank));
    });
    return [...own, ...indirect];
  }

  isReachedByTest(nodes: number[]): boolean {
    return nodes.length > 0 && searchOf(this.analysis)(nodes);
  }

  /** Whether something known loads this source file: a test, an entry point, a script, or a file that the config settles. */
  isDiscovered(): boolean {
    this.discovered ??= this.hasKnownUser();
    return this.discovered;
  }

  /** Whether tests get at it only by running or naming it, as with a sample project. One may then be given its folder. */
  private isOnlyRun(): boolean {
    const { graph } = this.analysis;
    const network = networkOf(graph);
    const isLoose = (edge: number, user: number): boolean =>
      network.levelOf(edge) > 0 || graph.keyOf(user).endsWith(runKey("")) || graph.keyOf(user).startsWith(wordKey(""));
    const isUser = (node: number): boolean => /^(test|entry)$/.test(graph.kindOf(node));
    this.onlyRun ??= !hasUser(network, this.loadNodes(), isUser, true, isLoose);
    return this.onlyRun;
  }

  /** `/cart` is where `app/cart/page.js` is served, and not the name of its folder. */
  private isItsUrl(naming: number): boolean {
    const { graph } = this.analysis;
    if (!graph.keyOf(naming).startsWith(pathKey("/"))) return false;
    const runners = this.find(runKey(this.path)).flatMap((run) => networkOf(graph).sourcesOf(run));
    return runners.some((node) => graph.kindOf(node) === "entry");
  }

  private hasKnownUser(): boolean {
    const { graph, project, config, after } = this.analysis;
    if (suitesOwning(project, this.path).length > 0 || claimsItsFolder(graph, this.path)) return true;
    const own = this.loadNodes();
    const aliases = after.aliasesOf(this.path).map(loadKey);
    const [anyScript] = this.find(ANY_SCRIPT);
    const loads: number[] = [];
    const isKnown = (node: number): boolean => {
      const kind = graph.kindOf(node);
      if (kind === "load" && node !== own[0]) loads.push(node);
      return kind === "test" || kind === "entry" || node === anyScript || this.analysis.users?.has(node) === true;
    };
    if (hasUser(networkOf(graph), [...own, ...this.find(...aliases)], isKnown, true)) return true;
    const settled = [config.ignore, ...config.rules.map((rule) => rule.changed)];
    return loads
      .map((node) => graph.fileOf(node))
      .some((file) => isFurniture(file) || settled.some((patterns) => matchesAny(file, patterns)));
  }

  /** The suites with a test that may load the file. */
  suitesThatLoad(): Suite[] {
    const { graph, suites } = this.analysis;
    const network = networkOf(graph);
    // A string that names the file may only be after its text, so the way through running it does not count.
    const [run] = this.find(runKey(this.path));
    const importers = this.loadNodes().flatMap((load) => network.sourcesOf(load).filter((node) => node !== run));
    return suites.filter((suite) => {
      const tests = new Set(network.sourcesOf(graph.find(suiteKey(suite.id))));
      return hasUser(network, importers, (node) => tests.has(node));
    });
  }

  private find(...keys: string[]): number[] {
    return keys.map((key) => this.analysis.graph.find(key)).filter((node) => node >= 0);
  }
}
