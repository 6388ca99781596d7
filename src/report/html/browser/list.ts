import { element } from "./dom";
import type { Test } from "./model";

const ROW = 30;
const SPARE_ROWS = 10;

/** A list of which only the rows in view exist, so that its length costs nothing. */
export class TestList {
  private tests: Test[] = [];
  private picked: Test | undefined;

  constructor(
    private readonly view: HTMLElement,
    private readonly rows: HTMLElement,
    private readonly onPick: (test: Test) => void,
  ) {
    view.addEventListener("scroll", () => this.draw());
  }

  show(tests: Test[], picked: Test | undefined): void {
    this.tests = tests;
    this.picked = picked;
    this.rows.style.height = `${tests.length * ROW}px`;
    const top = Math.max(0, tests.indexOf(picked!)) * ROW;
    this.view.scrollTop = Math.min(top, Math.max(this.view.scrollTop, top + ROW - this.view.clientHeight));
    this.draw();
  }

  /** Picks the test that is `by` rows further on. */
  move(by: number): void {
    const next = this.tests[Math.max(0, this.tests.indexOf(this.picked!) + by)];
    if (next) this.onPick(next);
  }

  private draw(): void {
    const first = Math.max(0, Math.floor(this.view.scrollTop / ROW) - SPARE_ROWS);
    const shown = this.tests.slice(first, first + Math.ceil(this.view.clientHeight / ROW) + 2 * SPARE_ROWS);
    this.rows.replaceChildren(...shown.map((test, offset) => this.row(test, first + offset)));
  }

  private row(test: Test, index: number): HTMLElement {
    const place = element("small", "", element("bdi", "", test.file));
    const row = element("div", "row", element("b", "", test.name || "(whole file)"), place);
    row.style.top = `${index * ROW}px`;
    row.role = "option";
    row.ariaSelected = String(test === this.picked);
    row.addEventListener("click", () => this.onPick(test));
    return row;
  }
}
