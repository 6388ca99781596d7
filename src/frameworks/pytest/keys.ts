export function testKey(path: string, name: string[]): string {
  return `${path}::${name.join("::")}`;
}

/** Every fixture of a name, wherever it is: for requests that are made as the test runs. */
export function fixtureKey(name: string): string {
  return `pytest fixture ${name}`;
}

export const ANY_FIXTURE = "pytest fixtures";
