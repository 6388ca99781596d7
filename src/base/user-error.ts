/** There is no answer, for a cause that the user can put right. The message is one line with the cause and the remedy. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
