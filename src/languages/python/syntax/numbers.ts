/** One spelling per value: `0x10` is `16`, `1_0.` is `10.0` and `1E1J` is `10.0j`. */
export function canonicalNumber(written: string): string {
  const text = written.replaceAll("_", "").toLowerCase();
  if (text.endsWith("j")) return `${canonicalFloat(text.slice(0, -1))}j`;
  return text.startsWith("0x") || !/[.e]/.test(text) ? BigInt(text).toString() : canonicalFloat(text);
}

function canonicalFloat(text: string): string {
  const shortest = String(Number(text));
  return /^\d+$/.test(shortest) ? `${shortest}.0` : shortest;
}
