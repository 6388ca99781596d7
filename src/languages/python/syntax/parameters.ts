import { accept, current, currentLine, expect, fail, takeName } from "./cursor";
import { parseExpression, parseStarOrExpression } from "./expressions";
import { constantNode } from "./nodes";
import { checkBindable } from "./targets";
import { Token } from "./tokens";
import type { Expression, Parameter, TypeParameter } from "./tree";

/** The parameters of a `def`, up to and including its `)`, or of a lambda, up to and including its `:`. */
export function parseParameters(closing: Token.RightParen | Token.Colon): Parameter[] {
  const parameters: Parameter[] = [];
  const annotated = closing === Token.RightParen;
  let form: "plain" | "keyword-only" = "plain";
  let needsKeywordOnly = false;
  while (current() !== closing) {
    const last = parameters.at(-1);
    if (last?.form === "double-star") fail("no parameter may follow '**'");
    if (accept(Token.Slash)) {
      if (form !== "plain" || parameters[0]?.form !== "plain")
        fail("'/' must come once, after a parameter and before '*'");
      for (const parameter of parameters) parameter.form = "positional-only";
    } else if (accept(Token.Star)) {
      if (form !== "plain") fail("'*' may appear only once among parameters");
      form = "keyword-only";
      if (current() === Token.Name) addParameter(parameters, "star", annotated);
      else needsKeywordOnly = true;
    } else if (accept(Token.DoubleStar)) {
      addParameter(parameters, "double-star", annotated);
    } else {
      const { name, initial } = addParameter(parameters, form, annotated);
      if (form === "plain" && !initial && last?.initial)
        fail(`'${name}' has no default but follows a parameter with one`);
      needsKeywordOnly = false;
    }
    if (!accept(Token.Comma)) break;
  }
  if (needsKeywordOnly) fail("a named parameter must follow a bare '*'");
  expect(closing);
  return parameters;
}

function addParameter(parameters: Parameter[], form: Parameter["form"], annotated: boolean): Parameter {
  const line = currentLine();
  const name = takeName();
  checkBindable(name, line);
  for (const earlier of parameters) if (earlier.name === name) fail(`the parameter '${name}' is repeated`, line);
  let annotation: Expression | null = null;
  if (annotated && accept(Token.Colon)) annotation = form === "star" ? parseStarOrExpression() : parseExpression();
  const initial = form !== "star" && form !== "double-star" && accept(Token.Equal) ? parseExpression() : null;
  const parameter = { name, form, annotation, initial };
  parameters.push(parameter);
  return parameter;
}

/** `[T: int = bool, *Ts, **P]`, if it is there. */
export function parseTypeParameters(): TypeParameter[] {
  const parameters: TypeParameter[] = [];
  if (!accept(Token.LeftBracket)) return parameters;
  const names = new Set<string>();
  let needsDefault = false;
  do {
    const line = currentLine();
    const stars = accept(Token.Star) ? "*" : accept(Token.DoubleStar) ? "**" : "";
    const name = takeName();
    if (names.has(name)) fail(`the type parameter '${name}' is repeated`);
    names.add(name);
    const values = stars === "" && accept(Token.Colon) ? [parseExpression()] : [];
    if (accept(Token.Equal)) {
      if (values.length === 0) values.push(constantNode(line, "None"));
      values.push(stars === "*" ? parseStarOrExpression() : parseExpression());
      needsDefault = true;
    } else if (needsDefault) fail(`'${name}' has no default but follows a type parameter with one`);
    parameters.push({ name: stars + name, values });
  } while (accept(Token.Comma) && current() !== Token.RightBracket);
  expect(Token.RightBracket);
  return parameters;
}
