/** `Route::resource`, `Route::apiSingleton` and their like. */
export function isResource(verb: string): boolean {
  return /(resource|singleton)$/i.test(verb);
}

/** The plurals, which take a table of resources. */
export function isResourceTable(verb: string): boolean {
  return /(resource|singleton)s$/i.test(verb);
}
