/** The build loads these files as text, for the plugins that whichtests hands to a runner. */
declare module "*.py" {
  const text: string;
  export default text;
}

declare module "*.embedded.cjs" {
  const text: string;
  export default text;
}

declare module "*.embedded.mjs" {
  const text: string;
  export default text;
}
