import { addTo } from "../../../base/collections";
import type { RulesClass } from "./classes";
import type { ClassLookup, Placed } from "./lookup";
import { FIELDS, type Method } from "./methods";

/** The code that may run when a module's rules are constructed. */
export interface Scope {
  classes: Placed<RulesClass>[];
  methods: Placed<Method>[];
  /** The names of the base classes, at any height, and those among them that no file declares. */
  ancestors: Set<string>;
  undeclared: string[];
}

/** Every method of the module's own class counts, since rules call them by reflection too. Others count once named. */
export function scopeOf(own: Placed<RulesClass>[], lookup: ClassLookup): Scope {
  const classes = new Map<RulesClass, Placed<RulesClass>>();
  const running = new Set<Placed<Method>>();
  const waiting = new Map<string, Placed<Method>[]>();
  const called = new Set([FIELDS]);
  const looked = new Set<string>();
  const pending: string[] = [];

  const call = (name: string): void => {
    if (called.has(name)) return;
    called.add(name);
    for (const method of waiting.get(name) ?? []) running.add(method);
  };
  const include = (placed: Placed<RulesClass>, whole: boolean): void => {
    if (classes.has(placed.item)) return;
    classes.set(placed.item, placed);
    for (const name of [...placed.item.bases, ...placed.item.opens]) pending.push(name);
    for (const item of placed.item.methods) {
      const method = { file: placed.file, item };
      if (whole || called.has(item.name)) running.add(method);
      else addTo(waiting, item.name, method);
    }
  };
  const includePending = (): void => {
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (looked.has(name)) continue;
      looked.add(name);
      for (const placed of lookup(name)) include(placed, false);
    }
  };

  for (const placed of own) include(placed, true);
  const ancestors = new Set(own.flatMap(({ item }) => item.bases));
  const undeclared: string[] = [];
  for (const name of ancestors) {
    const found = lookup(name);
    if (found.length === 0) undeclared.push(name);
    for (const base of found.flatMap(({ item }) => item.bases)) ancestors.add(base);
    call(name);
  }
  for (const { item } of running) {
    for (const { name, receiver } of item.calls) {
      pending.push(receiver ? `.${name}` : name);
      call(name);
    }
    for (const name of item.mentions) {
      // Reading `Other.bSetting` does not run the constructor of `Other`.
      if (lookup(name).length > 0) pending.push(name);
      else call(name);
    }
    includePending();
  }
  return { classes: [...classes.values()], methods: [...running], ancestors, undeclared };
}
