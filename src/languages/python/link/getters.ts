import { symbolKey } from "../../../graph/keys";
import type { Step, Use } from "../facts";
import type { PythonFile } from "../file";
import { attributeKey } from "../keys";
import { type ClassMember, classInfo, isEnum, memberOf } from "../resolve/classes";
import { type Resolution, resolveAliased, type SymbolTarget } from "../resolve/names";
import { outlineOf } from "../resolve/outline";
import { attributeHooksOf, operatorsOf } from "./metaclasses";

/**
 * What only looks like a stored reference may run code as the module loads.
 *
 *     URL = settings.database_url     # a property
 *     Orders = Repository[Order]      # `__class_getitem__`
 */
export function linkGetters(file: PythonFile, { refs = [] }: Step, runner: string): void {
  for (const row of refs) {
    const [chain, use, line] = row;
    const mayRun = use === "keyed" || use === "probe" || (use !== "write" && use !== "call" && chain.includes("."));
    if (!mayRun || file.detached.has(row)) continue;
    for (const { target, rest } of file.resolve(chain)) {
      if (target.kind === "class") {
        for (const key of gettersOfClass(file, target, rest, use)) file.out.edge(runner, key, "reads", line);
      } else if (target.kind === "variable" && rest.length > 0) {
        for (const name of isPlainMember(file, target, rest[0]!) ? rest.slice(1) : rest)
          file.out.edge(runner, attributeKey(name), "reads", line);
      }
    }
  }
}

const LEAVES_A_METHOD = /((static|class|abstract)method|cache|contextmanager|overload|override|final)$/;

/** Any other decorator may make a descriptor. */
function mayBeGetter({ kind, decorators = [] }: ClassMember): boolean {
  return kind === "method" && decorators.some((chain) => !LEAVES_A_METHOD.test(chain));
}

function gettersOfClass({ project }: PythonFile, { file, name }: SymbolTarget, rest: string[], use: Use): string[] {
  const info = classInfo(project, file, name);
  const [first, ...further] = rest;
  if (first === undefined && use === "probe") return operatorsOf(project, info, use);
  const own = memberOf(info, first ?? "__class_getitem__");
  const ofMetaclasses = info.metaclasses.map((each) =>
    memberOf(classInfo(project, each.file, each.name), first ?? "__getitem__"),
  );
  const keys = [own, ...ofMetaclasses].flatMap((member) =>
    member && (first === undefined ? use === "keyed" : mayBeGetter(member))
      ? symbolKey(member.file, member.symbol)
      : [],
  );
  if (first !== undefined && !own) keys.push(...attributeHooksOf(project, info));
  if (first === undefined && isEnum(info)) return [symbolKey(file, name)];
  if (own?.kind !== "field" || further.length === 0) return keys;
  if (!isEnum(info)) return [...keys, ...further.map(attributeKey)];
  // `Status.PAID.label`
  const getter = memberOf(info, further[0]!);
  return getter && mayBeGetter(getter) ? [symbolKey(getter.file, getter.symbol)] : [];
}

/** Whether a variable is a library's object, or has this name as a plain method or as a bare annotation. */
function isPlainMember({ project }: PythonFile, variable: SymbolTarget, name: string): boolean {
  const madeBy = outlineOf(project, variable.file).symbols.get(variable.name)?.madeBy;
  const makers = madeBy === undefined ? [] : resolveAliased(project, variable.file, madeBy);
  const isPlain = ({ target, rest }: Resolution): boolean => {
    if (target.kind !== "class" || rest.length > 0) return target.kind === "external";
    const member = memberOf(classInfo(project, target.file, target.name), name);
    if (member?.kind === "method") return !mayBeGetter(member);
    return member !== undefined && member.unsure === true;
  };
  return makers.length > 0 && makers.every(isPlain);
}
