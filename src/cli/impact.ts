import { repositoryPath } from "../analysis/request";
import { findImpact, renderImpact } from "../report/impact";
import { CACHE_FLAG, comparisonOptions, withAnalysis } from "./asking";
import type { Command } from "./command";
import { print, printJson, textOptions } from "./output";

export const impact: Command = {
  name: "impact",
  summary: "Show what depends on a file or symbol",
  usage: "FILE_OR_SYMBOL [FLAGS]",
  operands: 1,
  flags: {
    imports: { help: "List importers in place of callers" },
    format: { value: "FORMAT", help: "text (default) or json" },
    verbose: { short: "v", help: "List everything" },
    ...CACHE_FLAG,
  },
  examples: [
    ["whichtests impact shop.cart:Cart.total", "Callers, entry points and tests of a method"],
    ["whichtests impact shop/cart.py --imports", "Who imports this file?"],
  ],
  async run(args) {
    const [text] = args.operands;
    if (!text) throw args.misuse("name a file or a symbol");
    const format = args.choice("format", ["text", "json"]);
    const found = await withAnalysis({ ...comparisonOptions(args), base: "HEAD" }, (analysis) =>
      findImpact(analysis, { text, path: repositoryPath(analysis.repository, text), imports: args.has("imports") }),
    );
    if (format === "json") printJson(found);
    else print(renderImpact(found, textOptions(args)));
    return 0;
  },
};
