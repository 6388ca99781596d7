/** Laravel's services are called through a facade, a helper, the container, or a variable that was injected. */
import { classFactsOf, soleClass } from "../../languages/php/classes";
import { type Code, classNamedBy, isThis, parametersOf, shortName, textOf } from "../../languages/php/code";
import { type Scope, writesTo } from "../../languages/php/scope";
import { typeOf } from "../../languages/php/types";

/** By the name of the facade: the other names that give it away, and its types. */
const SERVICES = {
  Config: [/^config$/i, /^Illuminate\\(Contracts\\)?Config\\Repository$/],
  Lang: [/^(Lang|trans|translator)$/, /^Illuminate\\(Contracts\\)?Translation\\Translator$/],
  Loader: [/^(getLoader|translation\.loader)$/, /^Illuminate\\(Contracts\\)?Translation\\\w*Loader$/],
  View: [/^(view|__env)$/i, /^Illuminate\\(Contracts\\)?View\\Factory$/],
  Gate: [/^(gate|forUser)$/i, /^Illuminate\\(Contracts\\)?Auth\\Access\\Gate$/],
  Route: [/^router?$/i, /^Illuminate\\(Routing\\Router|Contracts\\Routing\\Registrar)$/],
  Artisan: [/^(artisan|kernel|console)$/i, /\\Console\\(Kernel|Application)$/],
  Exceptions: [/^Exceptions$/, /^(Illuminate\\Contracts\\Debug\\Exception|\w+(\\\w+)?\\Exceptions\\)Handler$/],
} as const;

type Service = keyof typeof SERVICES;

/** Whether a receiver is the service, or is named like it: `Config::get(…)`, `config()->get(…)`, `$config->get(…)`. */
export function isService(service: Service, code: Code | undefined, scope: Scope): boolean {
  if (!code) return false;
  return SERVICES[service][0].test(shortName(code.name ?? "")) || isSurelyService(service, code, scope);
}

/** By its type, or by what is asked of the container: `$this->settings`, `$app['config']`, `app(Repository::class)`. */
export function isSurelyService(service: Service, code: Code, scope: Scope): boolean {
  const [name, type] = SERVICES[service];
  const assigned = code.kind === "variable" && code.name ? writesTo(code.name, scope).map((write) => write.code) : [];
  const asked = [code, ...assigned].flatMap((each) => resolvedBy(each) ?? []);
  const declared = typeOf(code, scope) ?? injectedType(code, scope) ?? "";
  return type.test(declared) || asked.some((each) => name.test(each) || type.test(each));
}

/** The key or the class that is asked of the container, or what hands a service out: `config()`, `Lang::getLoader()`. */
function resolvedBy({ kind, name = "", on, key, parts }: Code): string | undefined {
  if (kind === "property" && on!.name === "app") return name;
  if (name === "getFacadeRoot") return shortName(on?.name ?? "");
  if (parts?.length === 0 && (kind === "call" || name === "getLoader")) return name;
  const asked = kind === "offset" ? key : /^(app|resolve|make)$/.test(name) ? parts?.[0] : undefined;
  return textOf(asked) ?? classNamedBy(asked);
}

/** A property without a type is taken to hold the constructor's parameter of the same name. */
function injectedType({ kind, name, on }: Code, { project, self }: Scope): string | undefined {
  if (kind !== "property" || !isThis(on) || !self) return undefined;
  const made = classFactsOf(project, self).members.find((member) => member.name === "__construct");
  return made && soleClass(parametersOf(made.code).find((parameter) => parameter.name === name)?.key);
}
