/** Names that the language and the runtimes provide. */
const PLATFORM = new Set(
  `Array ArrayBuffer BigInt Boolean DataView Date Error EvalError Function Infinity Intl JSON Map Math NaN Number Object
  Promise Proxy RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError Uint8Array WeakMap
  WeakRef WeakSet AggregateError arguments decodeURI decodeURIComponent encodeURI encodeURIComponent eval globalThis isFinite
  isNaN parseFloat parseInt undefined
  AbortController AbortSignal Blob Buffer CustomEvent Event EventTarget File FormData Headers ReadableStream Request Response
  TextDecoder TextEncoder TransformStream URL URLSearchParams WebSocket Worker WritableStream atob btoa clearImmediate
  clearInterval clearTimeout console crypto fetch performance queueMicrotask setImmediate setInterval setTimeout
  structuredClone
  Bun Deno global process`.split(/\s+/),
);
const COMMON_JS = new Set(["__dirname", "__filename", "module", "require"]);
const BROWSER = new Set(
  `Document Element HTMLElement Image Node Text document history localStorage location navigator requestAnimationFrame self
  sessionStorage window`.split(/\s+/),
);
const TESTS = new Set(
  "after afterAll afterEach before beforeAll beforeEach describe expect it jest suite test vi".split(" "),
);

/** A name that is left out costs precision, never safety. */
export function isStandardGlobal(name: string): boolean {
  return PLATFORM.has(name) || COMMON_JS.has(name) || BROWSER.has(name) || TESTS.has(name);
}

/** Whether any code can get at what is put into it. */
export function isGlobalObject(name: string): boolean {
  return /^(window|global|globalThis|self|navigator|document)$/.test(name);
}

export function isCommonJsGlobal(name: string): boolean {
  return COMMON_JS.has(name);
}

export function isBrowserGlobal(name: string): boolean {
  return BROWSER.has(name);
}

export function isTestGlobal(name: string): boolean {
  return TESTS.has(name);
}
