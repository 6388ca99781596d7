/** What `isinstance` and `issubclass` ask of the classes that they are given. */
import { symbolKey } from "../../../graph/keys";
import { type Expr, isTagged } from "../../../linking/expression";
import { isKind, optionsOf, type Value } from "../../../linking/value";
import { chainOf } from "../facts";
import { classInfo, memberOf } from "../resolve/classes";
import { declarationsOf, partsOf } from "../sites";
import type { CallPlace } from "./calls";
import { STRUCTURAL_BASE } from "./known";

/**
 * A check runs the hooks of the class and of its metaclass. A test gets those with the class, but a module's load does not.
 *
 *     assert isinstance(DEFAULT, Price)     # PriceMeta.__instancecheck__
 */
export function linkCheckHooks({ file, from, line, call }: CallPlace): void {
  const { project, out } = file;
  const classes = partsOf(call.args[1]).chains.flatMap((chain) =>
    declarationsOf(file, chain).flatMap((target) =>
      target.kind === "variable" ? symbolsIn(file.evaluate(["name", chain])) : [target],
    ),
  );
  for (const { file: path, name } of classes) {
    const info = classInfo(project, path, name);
    const ofMetaclass = info.metaclasses.flatMap((each) =>
      ["__instancecheck__", "__subclasscheck__"].map((hook) =>
        memberOf(classInfo(project, each.file, each.name), hook),
      ),
    );
    for (const hook of [memberOf(info, "__subclasshook__"), ...ofMetaclass])
      if (hook) out.edge(from, symbolKey(hook.file, hook.symbol), "checks with", line);
  }
}

function symbolsIn(value: Value): { file: string; name: string }[] {
  return optionsOf(value).flatMap((option) =>
    isKind(option, "list") ? option.items.flatMap(symbolsIn) : isKind(option, "symbol") ? [option] : [],
  );
}

/** `issubclass(Basket, Sized)` asks the class for methods, as a check against a protocol does. */
export function linkSubclassCheck(place: CallPlace): void {
  const { file, from, line, call } = place;
  const [subject, bases] = call.args;
  linkCheckHooks(place);
  const isStructural = (base: Expr | undefined): boolean => {
    if (isTagged(base, "list")) return base[1].some(isStructural);
    if (isTagged(base, "binary")) return isStructural(base[2]) || isStructural(base[3]);
    return file.resolve(chainOf(base) ?? "").some(({ target }) => {
      if (target.kind !== "class") return target.kind === "external" && STRUCTURAL_BASE.test(target.name);
      const info = classInfo(file.project, target.file, target.name);
      return memberOf(info, "__subclasshook__") || info.externals.some((name) => name.endsWith(".Protocol"));
    });
  };
  if (isStructural(bases))
    for (const key of file.keysOf(subject)) file.out.edge(from, key, "checks", line, { timing: "stored" });
}
