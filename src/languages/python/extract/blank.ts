/**
 * Facts with every property in place. Adding them as they are found would give V8 hundreds of layouts to tell apart,
 * and make it throw away its optimised code on meeting each.
 */
import type { PythonSymbol, Step } from "../facts";

export function blankSymbol(name: string, kind: PythonSymbol["kind"], line: number): PythonSymbol {
  return {
    name,
    kind,
    line,
    print: 0,
    column: undefined,
    endLine: undefined,
    header: undefined,
    docstring: undefined,
    doctest: undefined,
    local: undefined,
    steps: undefined,
    value: undefined,
    operand: undefined,
    parameters: undefined,
    yields: undefined,
    listsKeywords: undefined,
    callsValue: undefined,
    result: undefined,
    locals: undefined,
    effects: undefined,
    bases: undefined,
    metaclass: undefined,
    fields: undefined,
    unsure: undefined,
    unannotated: undefined,
    record: undefined,
    faults: undefined,
    refs: undefined,
    members: undefined,
    strings: undefined,
    texts: undefined,
    calls: undefined,
    imports: undefined,
  };
}

export function blankStep({ role, line, print }: Pick<Step, "role" | "line" | "print">): Step {
  return {
    role,
    line,
    print,
    runs: undefined,
    callee: undefined,
    call: undefined,
    writes: undefined,
    eager: undefined,
    table: undefined,
    operations: undefined,
    refs: undefined,
    members: undefined,
    strings: undefined,
    texts: undefined,
    calls: undefined,
    imports: undefined,
  };
}
