/** Captures the code of a script in a page. */
export const INLINE_SCRIPT = /<script\b[^>]*>([\s\S]*?)<\/script/gi;
