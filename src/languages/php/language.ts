import { fingerprintOf } from "../../graph/fingerprint";
import { wordKey } from "../../graph/keys";
import { CONVENTION, HEARSAY } from "../../graph/model";
import type { Language } from "../../graph/plugins";
import { linkMadeNames } from "../../linking/members";
import type { PhpFacts } from "./code";
import { extractPhp } from "./extract";
import { phpFaultSites } from "./faults";
import { isTestCode, PhpFile } from "./file";
import { EVERY_CASE_FILE, EVERY_INCLUDE } from "./keys";
import { linkPhpClass } from "./link/class";
import { linkDocblocks } from "./link/docblocks";
import { linkAsPart } from "./link/includes";
import { linkGuards, linkLoadOrder } from "./link/load-order";
import { linkSymbol } from "./link/references";
import { printOf } from "./print";
import { PHP } from "./sources";

/** PHP 7.4 to 8.5, and Blade templates. */
export const php: Language<PhpFacts, PhpFile> = {
  id: PHP,
  extract: extractPhp,
  faultSites: phpFaultSites,
  open: (project, path, facts, out) => new PhpFile(project, path, facts, out),
  linkProject: (_project, out) => linkMadeNames(out, PHP),
  link(file) {
    const { out, top, facts } = file;
    for (const each of file.classes) linkPhpClass(file, each);
    for (const symbol of file.symbols.values()) {
      const { key, pieces, extra, member, ...declaration } = symbol;
      const codes = pieces.map(({ code }) => code);
      out.declare(key, { ...declaration, print: fingerprintOf(printOf(codes, file.taken), extra ?? "") });
      out.edge(key, top.key, "is in", symbol.line);
      if (member && facts.globals.includes(member))
        out.edge(wordKey(member.name), key, "names", symbol.line, CONVENTION);
      linkSymbol(file, symbol);
    }
    linkDocblocks(file);
    linkLoadOrder(file);
    linkGuards(file);
    const isLoose = facts.classes.length + facts.globals.length === 0 && !file.isAccountedFor;
    if (isLoose && !isTestCode(file.path)) {
      out.edge(EVERY_INCLUDE, top.key, "may be", 1);
      linkAsPart(file);
    } else if (isLoose && !/(Test|Pest|bootstrap)\.php$/.test(file.path))
      out.edge(EVERY_CASE_FILE, top.key, "may be", 1, HEARSAY);
  },
};
