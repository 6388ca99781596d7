import * as v from "valibot";
import { syntaxFault } from "../base/syntax-fault";
import { UserError } from "../base/user-error";

/** A report that a command printed earlier, and that the user hands back. */
export interface SavedFormat<Schema> {
  /** As in "is not a change report". */
  title: string;
  command: string;
  schema: Schema;
  /** The highest `schema` number that can be read, for a format that has one. */
  version?: number;
}

export function parseSaved<Schema extends v.GenericSchema>(
  text: string,
  name: string,
  { title, command, schema, version = Number.POSITIVE_INFINITY }: SavedFormat<Schema>,
): v.InferOutput<Schema> {
  const remedy = `Save one with \`whichtests ${command} --format json\`.`;
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${name} is not JSON (${syntaxFault(name, text, error)}). ${remedy}`);
  }
  const given = (data as { schema?: unknown } | null)?.schema;
  if (typeof given === "number" && given > version) {
    throw new UserError(
      `${name} has format version ${given}, and this whichtests reads ${version}. Upgrade whichtests.`,
    );
  }
  const result = v.safeParse(schema, data);
  if (result.success) return result.output;
  const key = v.getDotPath(result.issues[0]);
  const fault = key ? `"${key}" is missing or has the wrong type` : "it holds no object";
  throw new UserError(`${name} is not a ${title}: ${fault}. ${remedy}`);
}
