import { loadKey, symbolKey } from "../../graph/keys";
import type { Declaration, EdgeOptions, Fragment } from "../../graph/model";
import type { Project } from "../../graph/project";
import type { Member as Linked } from "../../linking/members";
import { type Lineage, lineageOf, type Member, memberId } from "./classes";
import type { ClassFacts, Code, MemberFacts, PhpFacts } from "./code";
import { headerOf } from "./print";
import type { Library, Scope } from "./scope";

/** Code with the scope that it stands in. */
export interface Piece {
  code: Code;
  scope: Scope;
}

/** A node that this file declares. Its fingerprint and edges come from its pieces once the frameworks have had their say. */
export interface PhpSymbol extends Omit<Declaration, "print"> {
  key: string;
  pieces: Piece[];
  /** Whatever else its fingerprint covers. */
  extra?: string | undefined;
  member?: MemberFacts | undefined;
}

export interface PhpClass {
  facts: ClassFacts;
  lineage: Lineage;
  /** Its own members. */
  symbols: PhpSymbol[];
}

/** A place in the code that is being linked. */
export interface Site {
  file: PhpFile;
  symbol: PhpSymbol;
  scope: Scope;
  line: number;
}

/** Says which methods a library's class, interface or trait calls on those that extend it. Others may call any. */
export interface Protocol {
  ancestor: RegExp;
  calls: RegExp;
  /** Methods of its own. One of the same name overrides it, and keeps the class from loading unless it fits. */
  has?: RegExp;
}

/** One file while it is linked. Frameworks take code out of its symbols, add their own, and listen in on the rest. */
export class PhpFile {
  readonly symbols = new Map<string, PhpSymbol>();
  readonly top: PhpSymbol;
  readonly classes: PhpClass[];
  /** Code that no longer belongs to the symbol around it. */
  readonly taken = new Set<Code>();
  /** Code that counts for its symbol's fingerprint, but which a framework has linked in its own way. */
  readonly muted = new Set<Code>();
  /** Each is called for every node, before the language links it. */
  readonly visitors: ((code: Code, site: Site) => void)[] = [];
  readonly protocols: Protocol[] = [];
  /** The first rule with an answer says whether a member comes with its class. */
  readonly implicitRules: ((member: Member, lineage: Lineage) => Linked["implicit"] | undefined)[] = [];
  /** Members that no call by name can mean: tests. */
  readonly unnamed = new Set<string>();
  library: Library | undefined;
  /** Namespaces in which a framework looks classes up by a name that is linked where it is used. */
  lookupNamespaces: RegExp | undefined;
  /** Set when a convention says who loads the file, so that an `include` of an unknown path need not. */
  isAccountedFor = false;
  private readonly linked = new Set<string>();

  constructor(
    readonly project: Project,
    readonly path: string,
    readonly facts: PhpFacts,
    readonly out: Fragment,
  ) {
    const library: Library = (name, args) => this.library?.(name, args);
    const base = { project, path, library };
    const top = { code: facts.code, scope: { ...base, body: facts.code } };
    this.top = this.add({ key: loadKey(path), id: path, kind: "load", line: 1, pieces: [top] });
    const declare = (member: MemberFacts, id: string, self: Scope["self"]): PhpSymbol => {
      const { kind, line, endLine, code, attributes } = member;
      const scope = { ...base, self, body: code };
      const isRoutine = kind === "method" || kind === "function";
      const header = headerOf(member);
      const pieces = [code, ...attributes].map((each) => ({ code: each, scope }));
      const symbol = { key: symbolKey(path, id), id, line, endLine, pieces, member };
      const extra = [...member.modifiers, ...member.tags].join("\n");
      return this.add(isRoutine ? { ...symbol, kind, header, extra } : { ...symbol, kind: "variable", extra });
    };
    for (const member of facts.globals) declare(member, member.name, undefined);
    this.classes = facts.classes.map((each) => {
      const self = { path, name: each.name };
      const symbols = each.members.map((member) => declare(member, memberId(each.name, member), self));
      return { facts: each, lineage: lineageOf(project, self), symbols };
    });
  }

  /** Declares a symbol. One that is declared twice, under conditions, has the code of both. */
  add(symbol: PhpSymbol): PhpSymbol {
    const known = this.symbols.get(symbol.key);
    if (known) known.pieces.push(...symbol.pieces);
    else this.symbols.set(symbol.key, symbol);
    return known ?? symbol;
  }

  /** Moves code out of the symbol around it, into a symbol of its own. Equal labels are numbered. */
  take(piece: Piece, label: string, declaration?: Partial<Pick<PhpSymbol, "kind" | "name" | "entry">>): PhpSymbol {
    const { code } = piece;
    const first = symbolKey(this.path, label);
    let key = first;
    for (let number = 2; this.symbols.has(key); number++) key = `${first} #${number}`;
    this.taken.add(code);
    const line = firstLineOf(code);
    const endLine = Math.max(line, code.endLine ?? code.on?.endLine ?? line);
    return this.add({ key, id: first, kind: "function", line, endLine, pieces: [piece], ...declaration });
  }

  /** Like `out.edge`, but only once for each pair of nodes. */
  edge(from: string, to: string, kind: string, line: number, options?: EdgeOptions): void {
    const pair = `${from}\0${to}\0${options?.gate ?? options?.unless ?? options?.timing ?? ""}`;
    if (this.linked.has(pair)) return;
    this.linked.add(pair);
    this.out.edge(from, to, kind, line, options);
  }
}

/** A chain of calls has the line of its last call. */
export function firstLineOf(code: Code): number {
  return code.kind === "method" || code.kind === "property" ? Math.min(code.line, firstLineOf(code.on!)) : code.line;
}

export function link({ file, symbol, line }: Site, to: string, kind: string, options?: EdgeOptions): void {
  file.edge(symbol.key, to, kind, line, options);
}

/** Links what cannot be followed to all that it may be, as a blind spot. */
export function guess({ file, symbol, line }: Site, to: string, kind: string): void {
  file.out.guess(symbol.key, to, kind, line);
}

/** The site of a symbol as a whole. */
export function siteOf(file: PhpFile, symbol: PhpSymbol): Site {
  return { file, symbol, scope: (symbol.pieces[0] ?? file.top.pieces[0]!).scope, line: symbol.line };
}

/** A site as the shared toolkit takes it. */
export function plainSite({ file, symbol, line }: Site): {
  project: Project;
  out: Fragment;
  from: string;
  line: number;
} {
  return { project: file.project, out: file.out, from: symbol.key, line };
}

/** Whether a file lies among tests, where it may be a test, a base class or a helper. */
export function isTestCode(path: string): boolean {
  return /(^|\/)(tests?|specs?|testing)\/|(Test|TestCase)\.php$/i.test(path);
}
