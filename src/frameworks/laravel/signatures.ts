import { unique } from "../../base/collections";

const ARGUMENT = /^([a-z][\w-]*)(\?\*|\?|\*|=.+)?$/is;
const OPTION = /^--(?:([a-z])\|)?([a-z][\w-]*)(=.*)?$/is;

/**
 * Whether Artisan is sure to accept a command's signature: https://laravel.com/docs/artisan#defining-input-expectations
 *
 *     mail:send {user} {copies?*} {--Q|queue= : Where to put it}
 */
export function isSureSignature(signature: string): boolean {
  const inputs = Array.from(signature.matchAll(/\{\s*(.*?)\s*\}/g), ([, input]) => input!.split(/\s+:\s+/)[0]!);
  const options = inputs.filter((input) => input.startsWith("--")).map((input) => OPTION.exec(input));
  const args = inputs.filter((input) => !input.startsWith("--")).map((input) => ARGUMENT.exec(input));
  if (!/^\s*[\w.-]+(:[\w.-]+)*(\s|$)/.test(signature) || [...options, ...args].includes(null)) return false;
  const names = [
    ...args.map((match) => match![1]),
    ...options.flatMap((match) => [`--${match![2]}`, ...(match![1] ? [`-${match![1]}`] : [])]),
  ];
  // Required ones come first, and a list last.
  const order = args.map((match) => (match![2] === undefined ? "r" : (/^(\*|[?=]\*)/.exec(match![2])?.[0] ?? "o")));
  return unique(names).length === names.length && /^r*(\*|o*([?=]\*)?)$/.test(order.join(""));
}
