/** What is put into a variable belongs to its readers, unless other code can get at the same object by another way. */
import { defineQuery, type Project } from "../../../graph/project";
import { isTagged } from "../../../linking/expression";
import { type PythonSymbol, type Step, tailOf, type Uses } from "../facts";
import { classInfo, definitionOf } from "../resolve/classes";
import { type Resolution, resolveAliased, type SymbolTarget } from "../resolve/names";
import { outlineOf, pythonFacts, symbolsByName } from "../resolve/outline";

type Named = Pick<SymbolTarget, "file" | "name">;

/** A library's class, or a function of its that makes a container. Any other may give what it gave before. */
const MAKES_NEW = /^([A-Z_]\w*|dict|list|set|defaultdict|deque|object|local|copy|deepcopy|partial)$/;
const CONTAINER = /(^|[.:])(list|dict(ionary)?|set|deque|\w+[dD]ict)$/;
const KEEPS_NO_INSTANCE = /^(dataclasses|attrs?|typing|typing_extensions|pydantic)\.|^functools\.total_ordering$/;
const DEEPEST = 2;

/**
 *     registry = get_registry()
 *     logger = logging.getLogger("shop")
 *     for table in (READERS, WRITERS):
 */
export const mayBeShared = defineQuery("python shared variable", (project, file: string, name: string): boolean => {
  const { steps = [], value, print } = symbolAt(project, { file, name }) ?? {};
  // `app = application = App()`
  const twins = value ? pythonFacts(project, file)!.symbols.filter((each) => each.print === print) : [];
  if (twins.length > 1) return true;
  const isLiteral = isTagged(value, "list") || isTagged(value, "object");
  return steps.some((step) => {
    if (step.callee !== undefined) return givesShared(project, file, step);
    return targetsOf(project, file, step).some(({ target }) =>
      target.kind === "variable"
        ? (isLiteral ? isContainer : holdsState)(project, target)
        : !isLiteral && target.kind !== "external",
    );
  });
});

function givesShared(project: Project, file: string, step: Step): boolean {
  const isGivenState = targetsOf(project, file, step).some(
    ({ target }) => target.kind === "variable" && holdsState(project, target),
  );
  return resolveAliased(project, file, step.callee!).some(({ target, rest }) => {
    if (target.kind === "external")
      return !MAKES_NEW.test(tailOf(target.name)) || (target.name === "functools.partial" && isGivenState);
    // What a method of a variable gives counts as a part of that variable.
    if (target.kind === "variable") return rest.length === 0;
    if (target.kind === "function") return isGivenState || keepsState(project, target, 0);
    return target.kind !== "class" || rest.length > 0 || isGivenState || sharesState(project, target.file, target.name);
  });
}

/** Whether the instances of a class may be one and the same, or keep things in a common place. */
const sharesState = defineQuery("python shared instances", (project, file: string, name: string): boolean => {
  const info = classInfo(project, file, name);
  const hasTable = (owner: Named): boolean =>
    (symbolAt(project, owner)?.fields ?? []).some(
      ([field, value]) => !/^[_A-Z]*$|^__/.test(field) && (isTagged(value, "object") || isTagged(value, "list")),
    );
  const methods = info.members.filter(({ kind }) => kind === "method").map((member) => definitionOf(info, member));
  return (
    info.metaclasses.length > 0 ||
    (symbolAt(project, { file, name })?.steps ?? []).some((step) => mayKeepInstance(project, file, step)) ||
    (info.externals.length === 0 && info.order.some(hasTable)) ||
    methods.some(
      ({ file: home, symbol }) =>
        tailOf(symbol) === "__new__" ||
        targetsOf(project, home, symbolAt(project, { file: home, name: symbol }) ?? {}).some(
          ({ target }) => target.kind === "variable" && isContainer(project, target),
        ),
    )
  );
});

/** Any decorator of a class may be a `@singleton`, unless it is known. */
function mayKeepInstance(project: Project, file: string, { role, callee = "" }: Step): boolean {
  const targets = role === "decorator" ? resolveAliased(project, file, callee) : [];
  return targets.some(({ target }) => target.kind !== "external" || !KEEPS_NO_INSTANCE.test(target.name));
}

/** Whether a function is cached, or has to do with a variable that it may return. */
function keepsState(project: Project, target: Named, depth: number): boolean {
  const symbol = symbolAt(project, target);
  if (!symbol || symbol.steps?.some(({ role }) => role === "decorator")) return true;
  return targetsOf(project, target.file, symbol).some(({ target: other }) => {
    if (other.kind === "variable") return holdsState(project, other);
    if (other.kind === "class") return sharesState(project, other.file, other.name);
    return other.kind === "function" && depth < DEEPEST && keepsState(project, other, depth + 1);
  });
}

function isContainer(project: Project, { file, name }: Named): boolean {
  const { operand, madeBy } = outlineOf(project, file).symbols.get(name) ?? {};
  return CONTAINER.test((operand && "sort" in operand ? operand.sort : madeBy) ?? "");
}

/** A text or a number holds nothing, and a logger or a pattern nothing of ours. */
function holdsState(project: Project, target: Named): boolean {
  const { operand, madeBy } = outlineOf(project, target.file).symbols.get(target.name) ?? {};
  if (operand !== undefined && "sort" in operand) return operand.sort === "None" || isContainer(project, target);
  return !/(^|[.:])(getLogger|compile|TypeVar|getenv|Path)$/.test(madeBy ?? "");
}

function targetsOf(project: Project, file: string, { refs = [] }: Uses): Resolution[] {
  return refs.flatMap(([chain, use]) =>
    use === "type" || use === "probe" ? [] : resolveAliased(project, file, chain),
  );
}

function symbolAt(project: Project, { file, name }: Named): PythonSymbol | undefined {
  const facts = pythonFacts(project, file);
  return facts && symbolsByName(facts).get(name);
}
