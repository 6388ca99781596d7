import { element } from "./dom";
import { type Box, heightOf, layOut } from "./layout";
import { count, type Model, type Test } from "./model";

const SVG = "http://www.w3.org/2000/svg";
const NARROWEST_COLUMN = 230;
const WIDEST_BOX = 260;
const TOP = 28;

export function drawDiagram(
  host: HTMLElement,
  model: Model,
  picked: Test | undefined,
  onPick: (box: Box) => void,
): void {
  const width = Math.max(host.parentElement!.clientWidth - 32, 3 * NARROWEST_COLUMN);
  const { columns, height } = layOut(model, picked, Math.floor(width / NARROWEST_COLUMN) - 2);
  const boxWidth = Math.min(WIDEST_BOX, (width / columns.length) * 0.82);
  const leftOf = (column: number): number => (column * (width - boxWidth)) / (columns.length - 1);
  const put = (made: HTMLElement, column: number, top: number): HTMLElement => {
    Object.assign(made.style, { left: `${leftOf(column)}px`, top: `${top}px`, width: `${boxWidth}px` });
    return made;
  };

  const wires = document.createElementNS(SVG, "svg");
  const lit: Element[] = [];
  const boxes = columns.flatMap((column, index) =>
    column.flatMap((box) => {
      for (const [source, tests] of box.sources) {
        const start: Point = [leftOf(index - 1) + boxWidth, TOP + source.y];
        const path = wire(start, [leftOf(index), TOP + box.y], box.role === "lane" ? boxWidth : 0);
        path.setAttribute("stroke-width", String(1.25 + 7 * Math.sqrt(tests / Math.max(40, model.tests.length))));
        path.classList.toggle("skips", box.skips);
        path.classList.toggle("untested", tests === 0);
        path.classList.toggle("lit", box.isLit && source.isLit);
        if (box.isLit && source.isLit) lit.push(path);
        else wires.append(path);
      }
      return box.role === "lane" ? [] : put(button(box, onPick), index, TOP + box.y - heightOf(box) / 2);
    }),
  );
  wires.append(...lit);
  const titles = columns.map((_, index) => put(element("h2", "", titleOf(index, columns.length)), index, 0));
  Object.assign(host.style, { width: `${width}px`, height: `${TOP + height}px` });
  host.classList.toggle("picked", lit.length > 0);
  host.replaceChildren(wires, ...titles, ...boxes);
}

type Point = [x: number, y: number];

/** A curve between two columns, and on through `lane` pixels of the second. */
function wire([fromX, fromY]: Point, [toX, toY]: Point, lane: number): SVGPathElement {
  const path = document.createElementNS(SVG, "path");
  const middle = (fromX + toX) / 2;
  path.setAttribute("d", `M${fromX} ${fromY}C${middle} ${fromY} ${middle} ${toY} ${toX} ${toY}h${lane}`);
  return path;
}

function titleOf(column: number, columns: number): string {
  return column === 0 ? "Changed" : column === columns - 1 ? "Tests" : column === 1 ? "Used by" : "Then by";
}

function button(box: Box, onPick: (box: Box) => void): HTMLElement {
  const { role, label, place, tests, isLit, isUntested } = box;
  const reach = tests.length > 0 ? count(tests.length, "test") : isUntested ? "no test" : "";
  const made = element(
    "button",
    `box ${role}`,
    element("b", "", label),
    element("small", "", element("bdi", "", place)),
    element("span", "", tests.length === 0 ? reach : tests.length.toLocaleString("en")),
  );
  made.classList.toggle("lit", isLit);
  made.classList.toggle("untested", tests.length === 0);
  made.title = [label, place, reach].filter(Boolean).join("\n");
  if (tests.length > 0) made.addEventListener("click", () => onPick(box));
  return made;
}
