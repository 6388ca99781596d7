import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { layBase, loadScenario } from "../support/scenario";
import { journeyShop } from "./shop";

test("a draft has a journey for each handler, and answers at once, loudly", () => {
  const repo = layBase(loadScenario("frameworks/fastapi-nested-routers"));
  repo.git("rm", "-rq", "tests");
  const draft = repo.commit().json(["journeys", "propose", "--target", "depot"]);
  expect(draft).toMatchObject({
    version: 1,
    target: "depot",
    approved: false,
    path: repo.path(".whichtests/depot.draft.json"),
  });
  expect(Object.values(draft.journeys)).toHaveLength(6);
  expect(draft.journeys.J1).toMatchObject({
    name: "GET /api/v1/crates/",
    entries: [{ name: "list_crates", file: "depot/crates.py" }],
  });

  const report = repo.edit("depot/deps.py", '"open"', '"shut"').json(["journeys"]);
  expect(report.journeys).toMatchObject([{ name: "GET /api/v1/staff/rota" }]);
  expect(report.warnings).toEqual([expect.stringContaining("UNAPPROVED REGISTRY")]);

  repo.edit(".whichtests/depot.draft.json", '"approved": false', '"approved": true');
  expect(repo.whichtests(["journeys", "propose", "--target", "depot"]).status).toBe(2);
  expect(repo.read(".whichtests/depot.draft.json")).toContain('"approved": true');
});

test("with no entry points, nothing is written", () => {
  const repo = journeyShop();
  expect(repo.whichtests(["journeys", "propose", "--out", "draft.json"]).status).toBe(1);
  expect(existsSync(repo.path("draft.json"))).toBe(false);
});

test("select names the entry points that no test visits", () => {
  const repo = layBase(loadScenario("frameworks/starlette-mounted-endpoint"));
  repo.edit("test_kiosk.py", '"/tickets/a1"', '"/"').commit().edit("kiosk.py", 'f"ticket ', 'f"pass ');
  expect(repo.select().entry_points).toEqual([
    { kind: "route", name: "ANY /tickets/{code}", symbol: "kiosk:Ticket", tested: false },
  ]);
});
