/** Names that the language, the platforms and the test runners provide. A missing one costs precision, never safety. */
const STANDARD = new Set(
  `Array ArrayBuffer BigInt Boolean DataView Date Error EvalError Function Infinity Intl JSON Map Math NaN Number Object
  Promise Proxy RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError Uint8Array WeakMap
  WeakRef WeakSet AggregateError arguments decodeURI decodeURIComponent encodeURI encodeURIComponent eval globalThis isFinite
  isNaN parseFloat parseInt undefined
  AbortController AbortSignal Blob Buffer CustomEvent Event EventTarget File FormData Headers ReadableStream Request Response
  TextDecoder TextEncoder TransformStream URL URLSearchParams WebSocket Worker WritableStream atob btoa clearImmediate
  clearInterval clearTimeout console crypto fetch performance queueMicrotask setImmediate setInterval setTimeout
  structuredClone
  Bun Deno __dirname __filename global module process require
  Document Element HTMLElement Image Node Text document history localStorage location navigator requestAnimationFrame self
  sessionStorage window
  after afterAll afterEach before beforeAll beforeEach describe expect it jest suite test vi`.split(/\s+/),
);

export function isStandardGlobal(name: string): boolean {
  return STANDARD.has(name);
}
