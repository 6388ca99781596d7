/** Token kinds. The bundler inlines them. From `LeftParen` on they follow the order of `SPELLINGS`. */
export enum Token {
  End,
  Newline,
  Indent,
  Dedent,
  Name,
  /** A decimal integer that is already in its plainest spelling. */
  Integer,
  Number,
  String,
  TemplateStart,
  TemplateText,
  TemplateEnd,
  /** The colon before a field's format, which no lambda or slice may take for its own. */
  FormatColon,

  LeftParen,
  LeftBracket,
  LeftBrace,
  RightParen,
  RightBracket,
  RightBrace,

  Comma,
  Colon,
  Semicolon,
  Dot,
  Ellipsis,
  Equal,
  Arrow,
  ColonEqual,
  Bang,
  Tilde,

  Plus,
  Minus,
  Star,
  Slash,
  DoubleSlash,
  Percent,
  At,
  DoubleStar,
  Pipe,
  Caret,
  Ampersand,
  LeftShift,
  RightShift,

  /** The thirteen operators above, each followed by `=`. */
  FirstAugmented,
  LastAugmented = FirstAugmented + 12,

  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  EqualEqual,
  NotEqual,

  And,
  As,
  Assert,
  Async,
  Await,
  Break,
  Class,
  Continue,
  Def,
  Del,
  Elif,
  Else,
  Except,
  False,
  Finally,
  For,
  From,
  Global,
  If,
  Import,
  In,
  Is,
  Lambda,
  None,
  Nonlocal,
  Not,
  Or,
  Pass,
  Raise,
  Return,
  True,
  Try,
  While,
  With,
  Yield,
}

const ARITHMETIC = "+ - * / // % @ ** | ^ & << >>".split(" ");

/** How each kind is written or, for those before `LeftParen`, what an error message calls it. */
export const SPELLINGS: readonly string[] = [
  ...["the end of the file", "the end of the line", "an indented line", "the end of the block", "a name"],
  ...["a number", "a number", "a string", "a string", "a string", "the end of the string", "a format"],
  ..."( [ { ) ] }".split(" "),
  ...", : ; . ... = -> := ! ~".split(" "),
  ...ARITHMETIC,
  ...ARITHMETIC.map((operator) => `${operator}=`),
  ..."< > <= >= == !=".split(" "),
  ..."and as assert async await break class continue def del elif else except False finally for from".split(" "),
  ..."global if import in is lambda None nonlocal not or pass raise return True try while with yield".split(" "),
];

/** The tokens of one file, as columns, so that there is no object per token. The last one is `End`. */
export interface Tokens {
  kinds: Uint8Array;
  starts: Int32Array;
  ends: Int32Array;
  lines: Int32Array;
  /** False when every name is ASCII and so needs no normalising. */
  hasUnicodeNames: boolean;
}
