/** Valid PHP that php-parser refuses or misreads. */
import { unescaped } from "./escapes";
import type { Syntax } from "./parse";

/** The part of php-parser's parser that is used here. Its published types leave all of it out. */
export interface Parser {
  token: string | number;
  tok: Record<string, number>;
  lexer: { _input: string; offset: number; heredoc_label: { label: string; finished: boolean } };
  /** Whether a `list()` here is part of another, and so needs no `=`. */
  innerList: boolean;
  next(): Parser;
  expect(token: string): boolean;
  raiseError(message: string): void;
  check_heredoc_indentation_level(text: string, ...rest: unknown[]): void;
  read_expr(): Syntax;
  read_statement(): Syntax;
  read_top_statement(): Syntax;
  read_inner_statement(): Syntax;
  read_foreach_variable(): Syntax;
  /** The visibility of a parameter for reading and for writing, 0 where none is given. */
  read_promoted(): [number, number];
  read_argument(): Syntax | null;
  read_function_list(item: () => Syntax | null, separator: string): (Syntax | null)[];
  read_static_getter(what: null, encapsed: boolean): Syntax;
  read_class_name_reference(): Syntax;
  read_non_empty_argument_list(): (Syntax | null)[];
  read_what(isStatic?: boolean): Syntax;
  resolve_special_chars(text: string, isDoubleQuoted: boolean): string;
}

const PUBLIC = 1;

/**
 *     $job instanceof ($this->kind());
 *     $query->where(...$values, boolean: 'or');
 *     static::$factory::new();
 *     render(new #[Lazy] class {});
 *     foreach ($rows as list($name, list($x, $y))) {}
 *     function () use ($unused) {};
 *     function __construct(private(set) string $url { set => trim($value); }) {}
 */
export function extendGrammar(parser: Parser): void {
  const readClassName = parser.read_class_name_reference.bind(parser);
  parser.read_class_name_reference = () => {
    if (parser.token !== "(") return readClassName();
    const name = parser.next().read_expr();
    if (parser.expect(")")) parser.next();
    return name;
  };

  const isAt = (token: string, following: RegExp): boolean => {
    following.lastIndex = parser.lexer.offset;
    return parser.token === parser.tok[token] && following.test(parser.lexer._input);
  };
  // Looking ahead for an argument's name would leave the lexer inside the attribute.
  const readArgument = (): Syntax | null => (isAt("T_NEW", /\s*#\[/y) ? parser.read_expr() : parser.read_argument());
  parser.read_non_empty_argument_list = () => {
    const list = parser.read_function_list(readArgument, ",");
    const isPositional = (argument: Syntax | null): boolean => !/^(variadic|namedargument)$/.test(argument?.kind ?? "");
    const first = list.findIndex((argument) => !isPositional(argument));
    if (first >= 0 && list.findLastIndex(isPositional) > first)
      parser.raiseError("a positional argument follows a named or an unpacked one");
    return list;
  };

  for (const name of ["read_top_statement", "read_inner_statement"] as const) {
    const readDeclaration = parser[name].bind(parser);
    parser[name] = () => (isAt("T_FUNCTION", /[\s&]*\(/y) ? parser.read_statement() : readDeclaration());
  }

  const readLoopVariable = parser.read_foreach_variable.bind(parser);
  parser.read_foreach_variable = () => {
    parser.innerList = true;
    try {
      return readLoopVariable();
    } finally {
      parser.innerList = false;
    }
  };

  const readPromoted = parser.read_promoted.bind(parser);
  parser.read_promoted = () => {
    const [forReading, forWriting] = readPromoted();
    return [forReading || Math.min(forWriting, PUBLIC), forWriting];
  };

  const readMember = parser.read_what.bind(parser);
  parser.read_what = (isStatic) => (isStatic ? parser.read_static_getter(null, false).offset : readMember());

  const resolveEscapes = parser.resolve_special_chars.bind(parser);
  parser.resolve_special_chars = (text, isDoubleQuoted) => {
    const { label, finished } = parser.lexer.heredoc_label;
    return isDoubleQuoted ? unescaped(text, label !== "" && !finished) : resolveEscapes(text, false);
  };

  // It takes a blank line that ends in CRLF for one that is not indented enough.
  const checkIndentation = parser.check_heredoc_indentation_level.bind(parser);
  parser.check_heredoc_indentation_level = (text, ...rest) => checkIndentation(text.replaceAll("\r", ""), ...rest);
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
