import { VERIFY_MANUALLY } from "../../confidence";
import type { PageData } from "../page-data";
import { drawDiagram } from "./diagram";
import { byId, element } from "./dom";
import { TestList } from "./list";
import { count, readModel, type Test } from "./model";

const data: PageData = JSON.parse(byId("data").textContent!);
const model = readModel(data);
const search = byId<HTMLInputElement>("search");
const list = new TestList(byId("list"), byId("rows"), pick);

let picked: Test | undefined;
/** The box that was clicked, to whose tests the page is narrowed. */
let filter: { label: string; tests: Test[] } | undefined;

function pick(test: Test): void {
  picked = test;
  draw();
}

function narrow(to: typeof filter): void {
  filter = to;
  draw();
}

function draw(): void {
  const terms = search.value
    .toLowerCase()
    .split(/\s+|::/)
    .filter(Boolean);
  const tests = (filter?.tests ?? model.tests).filter(({ words }) => terms.every((term) => words.includes(term)));
  const isNarrowed = filter !== undefined || terms.length > 0;
  if (!tests.includes(picked!)) picked = undefined;
  drawDiagram(byId("diagram"), { tests, untested: isNarrowed ? [] : model.untested }, picked, (box) =>
    box.role === "test" && box.tests.length === 1 ? pick(box.tests[0]!) : narrow(box),
  );
  list.show(tests, picked);
  byId("count").textContent =
    (isNarrowed ? `${tests.length.toLocaleString("en")} of ` : "") + count(model.tests.length, "test");
  byId("filter").hidden = !filter;
  byId("filter").textContent = `× ${filter?.label}`;
  byId("chain").replaceChildren(...(picked ? explain(picked) : [element("p", "hint", hint(tests))]));
}

function hint(tests: Test[]): string {
  if (tests.length > 0) return "Pick a test to see its chain to the change, or a box to see its tests.";
  return model.tests.length > 0 ? "No test matches." : "No test is known to reach the change.";
}

function explain({ name, file, chain, confidence }: Test): HTMLElement[] {
  const steps = chain.map(({ name, file, line, edge }) =>
    element(
      "li",
      edge === "" ? "change" : "",
      element("b", "", name),
      element("small", "", `${edge.replaceAll("_", " ") || "changed"} · `, element("code", "", `${file}:${line}`)),
    ),
  );
  const isGuess = confidence <= VERIFY_MANUALLY;
  const sureness = element("span", isGuess ? "guess" : "", `confidence ${confidence}${isGuess ? ", a guess" : ""}`);
  return [element("div", "bar", element("h2", "", name || file), sureness), element("ol", "", ...steps)];
}

function showHeader(): void {
  document.title = `whichtests: ${data.summary}`;
  document.body.classList.toggle("all", data.runsAll);
  byId("summary").textContent = data.summary;
  byId("detail").textContent = data.detail;
  byId("share").style.width = `${data.share * 100}%`;
  for (const { title, items, isWarning } of data.notes) {
    const rows = element("ul", "");
    for (const item of items) rows.append(element("li", "", item));
    byId(isWarning ? "warnings" : "notes").append(element("section", "", element("h2", "", title), rows));
  }
}

function setTheme(isDark: boolean): void {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
  byId("theme").onclick = () => setTheme(!isDark);
}

function onKey(event: KeyboardEvent): void {
  const isInTests = byId("tests").contains(event.target as Node);
  if (event.key === "/" && event.target !== search) search.focus();
  else if (event.key === "ArrowDown" && isInTests) list.move(1);
  else if (event.key === "ArrowUp" && isInTests) list.move(-1);
  else if (event.key === "Escape") {
    search.value = "";
    picked = undefined;
    narrow(undefined);
  } else return;
  event.preventDefault();
}

setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
showHeader();
draw();
search.addEventListener("input", draw);
byId("filter").addEventListener("click", () => narrow(undefined));
addEventListener("resize", draw);
addEventListener("keydown", onKey);
