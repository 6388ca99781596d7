import type { ParseProblem } from "../../../graph/model";
import { type Code, shortName } from "../code";
import { identifier, lineOf, type Syntax } from "./parse";

/** The namespace and the imports in force at one place of a file. */
export class Names {
  space = "";
  /** The first class name that is given twice in one namespace block, which PHP refuses. */
  clash: ParseProblem | undefined;
  private readonly imports = new Map<string, string>();

  enter(space: string): void {
    this.space = space;
    this.imports.clear();
  }

  /** `use Acme\Tax\{Rate as Percent, function round};` */
  addGroup(group: Syntax): void {
    for (const item of group.items) {
      const name = [group.name, item.name].filter(Boolean).join("\\");
      const kind = item.type ?? group.type ?? "class";
      const alias = item.alias ? identifier(item.alias) : shortName(name);
      if (kind === "class") this.refuseImported(alias, lineOf(item));
      this.add(kind, name, alias);
    }
  }

  add(kind: string, name: string, alias = shortName(name)): void {
    this.imports.set(`${kind} ${alias.toLowerCase()}`, name.replace(/^\\/, ""));
  }

  /** A class may only be declared under an imported name if that is its own. */
  noteClass(name: string, line: number): void {
    const imported = this.imports.get(`class ${name.toLowerCase()}`);
    if (imported?.toLowerCase() !== this.declared(name).toLowerCase()) this.refuseImported(name, line);
  }

  declared(name: string): string {
    return this.space === "" ? name : `${this.space}\\${name}`;
  }

  ofClass({ name, resolution }: { name: string; resolution?: string }): string {
    if (name.startsWith("\\")) return name.slice(1);
    if (resolution === "rn") return this.declared(name);
    if (/^(self|static|parent)$/i.test(name)) return name.toLowerCase();
    const [first, ...rest] = name.split("\\");
    const imported = this.imports.get(`class ${first!.toLowerCase()}`);
    return imported === undefined ? this.declared(name) : [imported, ...rest].join("\\");
  }

  /** A bare function or constant is looked for in the namespace, and then globally. */
  ofGlobal(kind: "function" | "const", node: Syntax): Pick<Code, "name" | "space"> {
    if (node.name.includes("\\") || node.resolution === "rn") return { name: this.ofClass(node as never) };
    const imported = this.imports.get(`${kind} ${node.name.toLowerCase()}`);
    return imported === undefined ? { name: node.name, space: this.space || undefined } : { name: imported };
  }

  private refuseImported(name: string, line: number): void {
    if (this.imports.has(`class ${name.toLowerCase()}`))
      this.clash ??= { message: `${name} is imported already`, line };
  }
}
