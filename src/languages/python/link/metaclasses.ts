/** What a metaclass runs when code uses the class itself. A test gets that with the class, but a module's load does not. */
import { symbolKey } from "../../../graph/keys";
import type { Project } from "../../../graph/project";
import type { Use } from "../facts";
import { type ClassInfo, classInfo, definitionOf } from "../resolve/classes";

const NO_OPERATOR = /^__(new|init|prepare|call|init_subclass|instancecheck|subclasscheck|getattr)__$/;

/**
 * The special methods that a use of the class may run.
 *
 *     CHOICES = [each.label for each in Status]     # StatusMeta.__iter__
 */
export function operatorsOf(project: Project, info: ClassInfo, use: Use): string[] {
  if (use === "type" || use === "keep" || use === "call" || use === "chained") return [];
  return methodsOf(project, info, (name) => /^__\w+__$/.test(name) && !NO_OPERATOR.test(name));
}

/** What may supply an attribute that the class does not declare. */
export function attributeHooksOf(project: Project, info: ClassInfo): string[] {
  return methodsOf(project, info, (name) => name === "__getattr__" || name === "__getattribute__");
}

function methodsOf(project: Project, { metaclasses }: ClassInfo, fits: (name: string) => boolean): string[] {
  return metaclasses.flatMap((metaclass) => {
    const info = classInfo(project, metaclass.file, metaclass.name);
    return info.members
      .filter(({ kind, name }) => kind === "method" && fits(name))
      .map((member) => definitionOf(info, member))
      .map(({ file, symbol }) => symbolKey(file, symbol));
  });
}
