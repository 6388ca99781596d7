/** Milliseconds since the process began. The global `performance` loads a dozen of Node's modules to say the same. */
export function clock(): number {
  return process.uptime() * 1000;
}
