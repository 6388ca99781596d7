/** Valid PHP that php-parser refuses. */
import type { Syntax } from "./parse";

/** The part of php-parser's parser that is used here. Its published types leave all of it out. */
export interface Parser {
  token: string | number;
  next(): Parser;
  expect(token: string): boolean;
  raiseError(message: string): void;
  read_expr(): Syntax;
  read_argument(): Syntax | null;
  read_function_list(item: () => Syntax | null, separator: string): (Syntax | null)[];
  read_static_getter(what: null, encapsed: boolean): Syntax;
  read_class_name_reference(): Syntax;
  read_non_empty_argument_list(): (Syntax | null)[];
  read_what(isStatic?: boolean): Syntax;
}

/**
 *     $job instanceof ($this->kind());
 *     $query->where(...$values, boolean: 'or');
 *     static::$factory::new();
 */
export function extendGrammar(parser: Parser): void {
  const readClassName = parser.read_class_name_reference.bind(parser);
  parser.read_class_name_reference = () => {
    if (parser.token !== "(") return readClassName();
    const name = parser.next().read_expr();
    if (parser.expect(")")) parser.next();
    return name;
  };

  parser.read_non_empty_argument_list = () => {
    const list = parser.read_function_list(() => parser.read_argument(), ",");
    const isPositional = (argument: Syntax | null): boolean => !/^(variadic|namedargument)$/.test(argument?.kind ?? "");
    const first = list.findIndex((argument) => !isPositional(argument));
    if (first >= 0 && list.findLastIndex(isPositional) > first)
      parser.raiseError("a positional argument follows a named or an unpacked one");
    return list;
  };

  const readMember = parser.read_what.bind(parser);
  parser.read_what = (isStatic) => (isStatic ? parser.read_static_getter(null, false).offset : readMember());
}

/**
 * What the parser still lacks gives way to something on the same lines that reaches the same code.
 *
 *     (void) $lock->release();
 *     function __construct(final public int $id) {}
 *     protected (Node&Parent)|null $parent;
 *     clone new Headers;
 *     array_map(clone(...), $lines);
 */
export function withoutUnknownSyntax(text: string): string {
  return text
    .replace(/(?<=[;{}(,:\n]\s*)\(void\)/gi, "(bool)")
    .replace(
      /(?<=[(,\]]\s*(?:(?:public|protected|readonly)\s+)*)final\s(?=[^;{}=$()]*(?:\(set\)[^;{}=$()]*)?\$)/g,
      (word) => word.replace("final", "     "),
    )
    .replace(
      /(?<![\w$]|->|::|function\s+)clone(?=\s*(?:[[@]|\$\w+\s*(?:\?\?)?=(?!=)|\(object\)|(?:new|clone|match|require|include)\b))/g,
      "@    ",
    )
    .replace(/(?<=\b(?:public|protected|private|static|readonly|\(set\))\s+)(?=\([\w\\ ]+&[\w\\ &]+\)\s*\|)/g, "_|")
    .replace(/(?<![\w$]|->|::|function\s+)clone(?=\s*\()/g, "_copy");
}
