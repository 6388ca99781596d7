/**
 * A symbol's id without its module, for where room is short or its file is shown beside it: `shop.cart:Cart.total`
 * gives `Cart.total`, and `App\Cart::total` gives `Cart::total`. A module's own id loses its folders.
 */
export function shortName(id: string): string {
  const [, module, name] = /^([^:]*):(?!:)(.+)$/s.exec(id) ?? [];
  if (name === undefined) return id.slice(Math.max(id.lastIndexOf("/"), id.lastIndexOf("\\")) + 1) || id;
  // These say nothing without their module.
  return name === "*" || name === "default" ? `${shortName(module!)}:${name}` : name;
}

/** `tests/test_cart.py::TestCart::test_total`, as `why` takes it. */
export function testId({ file, name }: { file: string; name?: string[] | null }): string {
  return [file, ...(name ?? [])].join("::");
}
