/** Whether the code at a dispatch shows which jobs it dispatches. Every doubt means no. */
import { classFactsOf } from "../../../languages/php/classes";
import { type Code, chainOf, childrenOf, findAll, statementsOf, walk } from "../../../languages/php/code";
import { ANY_NAME, type Scope, writesIn } from "../../../languages/php/scope";

/** Collection methods that may drop or reorder items, but cannot change what they are. */
const KEEPS_ITEMS =
  /^(all|values|filter|reject|sort(By)?(Desc)?|sortKeys(Desc)?|reverse|shuffle|unique|take\w*|skip\w*|slice|where\w*|only|except|collect|lazy)$/;

/** One job: `new Job`, a closure, or a local that was built once. */
export function isNamedJob(code: Code, scope: Scope): boolean {
  const built = code.kind === "variable" ? soleValue(code, scope) : undefined;
  return isWrittenOut(code) || (built !== undefined && isWrittenOut(built));
}

/** The jobs of a chain or a batch. */
export function areNamedJobs(code: Code, scope: Scope): boolean {
  if (code.kind === "array") {
    return code.parts!.every(
      ({ kind, on }) => kind === "entry" && (on!.kind === "array" ? areNamedJobs(on!, scope) : isNamedJob(on!, scope)),
    );
  }
  return isNamedJob(code, scope) || isMapped(code, scope) || (code.kind === "variable" && isAccumulator(code, scope));
}

/** `$this->dispatch('saved')` and `$this->dispatch(self::SAVED)` emit an event to the browser. */
export function isString(code: Code, { project, self }: Scope): boolean {
  if (code.kind === "string" || code.kind === "template") return true;
  if (code.kind !== "classConstant" || code.on!.name !== "self" || !self) return false;
  return classFactsOf(project, self).members.some(
    ({ kind, name, code: { on } }) => kind === "constant" && name === code.name && on?.kind === "string",
  );
}

/** `new Job($order)`, with any options such as `->onQueue('mail')`, or a closure. */
function isWrittenOut(code: Code): boolean {
  if (code.kind === "method")
    return (
      /^(on(Queue|Connection|Group)|allOn\w+|delay|withoutDelay|(after|before)Commit|through|chain)$/.test(
        code.name ?? "",
      ) && isWrittenOut(code.on!)
    );
  return code.kind === "closure" || (code.kind === "new" && /^(class|anonymous)$/.test(code.on!.kind));
}

/** The value of a local that its function writes just once, at its top level, before this use. */
function soleValue(variable: Code, { body }: Scope): Code | undefined {
  const writes = writesIn(body);
  const [write, ...others] = writes.get(variable.name ?? "") ?? [];
  if (!write || others.length > 0 || writes.has(ANY_NAME) || isCaptured(variable, body)) return undefined;
  return startOf(variable, body)?.on === write.code ? write.code : undefined;
}

/** The first top-level `$name = …` of a function, if it comes before the statement that holds the use. */
function startOf(use: Code, body: Code): Code | undefined {
  const statements = body.kind === "closure" ? statementsOf(body) : (body.parts ?? []);
  const user = statements.findIndex((statement) => findAll(statement, (code) => code === use).length > 0);
  return statements
    .slice(0, Math.max(0, user))
    .find(
      ({ kind, name, key }) => kind === "assign" && name === "=" && key!.kind === "variable" && key!.name === use.name,
    );
}

function isCaptured({ name }: Code, body: Code): boolean {
  return body.kind === "closure" && body.parts!.some((part) => part.name === name);
}

/** Every mention of a local. Absent if the function can reach its locals without one, as `compact()` does. */
function mentionsOf({ name }: Code, body: Code): Code[] | undefined {
  const mentions: Code[] = [];
  let isOpen = false;
  walk(body, (code) => {
    if (/^(variable|capture|parameter)$/.test(code.kind) && code.name === name) mentions.push(code);
    isOpen ||= (code.kind === "variable" && code.name === undefined) || code.kind === "include";
    isOpen ||=
      (code.kind === "call" && /^(compact|get_defined_vars|extract)$/.test(code.name ?? "")) ||
      (code.kind === "other" && /^eval\b/.test(code.name ?? ""));
    if (code === body || code.kind !== "closure" || code.name === "fn") return true;
    // A closure has locals of its own, apart from those it captures.
    mentions.push(...code.parts!.filter((part) => part.kind === "capture" && part.name === name));
    return false;
  });
  return isOpen ? undefined : mentions;
}

/**
 *     $jobs = $items->map(fn ($item) => new SendInvoice($item));
 *     Bus::batch($jobs->all());
 */
function isMapped(code: Code, scope: Scope): boolean {
  const calls = chainOf(code);
  const last = calls.findLastIndex(({ kind, name }) => kind !== "method" || !KEEPS_ITEMS.test(name ?? ""));
  if (last >= 0)
    return calls[last]!.kind === "method" && calls[last]!.name === "map" && returnsJob(calls[last]!.parts![0]);
  const start = calls[0]?.on ?? code;
  const value = start.kind === "variable" ? soleValue(start, scope) : undefined;
  return (
    value !== undefined &&
    mentionsOf(start, scope.body)?.length === 2 &&
    chainOf(value).some(({ name }) => name === "map") &&
    isMapped(value, scope)
  );
}

function returnsJob(callable: Code | undefined): boolean {
  if (callable?.kind !== "closure") return false;
  const [only, ...rest] = callable.name === "fn" ? [callable.on!] : statementsOf(callable);
  return (
    only?.kind === "return" &&
    rest.length === 0 &&
    only.on !== undefined &&
    only.on.kind !== "closure" &&
    isWrittenOut(only.on)
  );
}

/**
 *     $chain = [new Transcode];
 *     if ($language) $chain[] = new AddSubtitles($language);
 */
function isAccumulator(use: Code, { body }: Scope): boolean {
  const start = startOf(use, body);
  if (
    start?.on?.kind !== "array" ||
    !start.on.parts!.every(({ kind, on, flags }) => kind === "entry" && !flags && isWrittenOut(on!))
  )
    return false;
  const allowed = new Set([use, start.key]);
  const collect = (code: Code): void => {
    const { kind, name, key, on } = code;
    if (kind === "assign" && name === "=" && key!.kind === "offset" && !key!.key && isWrittenOut(on!))
      allowed.add(key!.on);
    if (kind !== "closure" || code === body) childrenOf(code).forEach(collect);
  };
  collect(body);
  return mentionsOf(use, body)?.every((mention) => allowed.has(mention)) ?? false;
}
