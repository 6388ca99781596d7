import type { Fragment } from "../graph/model";

/** For a file that is opened only to be read: whatever is linked on it is dropped. */
export const NOWHERE: Fragment = { declare() {}, edge() {}, guess() {} };
