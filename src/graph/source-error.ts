/** Thrown by a language for a file that it cannot read: bad syntax, an unknown encoding, or a limit passed. */
export class SourceError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
