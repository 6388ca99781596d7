import { type Code, shortName } from "../code";
import { identifier, type Syntax } from "./parse";

/** The namespace and the imports in force at one place of a file. */
export class Names {
  space = "";
  private readonly imports = new Map<string, string>();

  enter(space: string): void {
    this.space = space;
    this.imports.clear();
  }

  /** `use Acme\Tax\{Rate as Percent, function round};` */
  addGroup(group: Syntax): void {
    for (const item of group.items) {
      const name = [group.name, item.name].filter(Boolean).join("\\");
      this.add(item.type ?? group.type ?? "class", name, item.alias ? identifier(item.alias) : undefined);
    }
  }

  add(kind: string, name: string, alias = shortName(name)): void {
    this.imports.set(`${kind} ${alias.toLowerCase()}`, name.replace(/^\\/, ""));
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
}
