import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Repo } from "../support/repo";
import { changedShop } from "../support/shop";
import { need } from "../support/tools";

let browser: Awaited<ReturnType<typeof chromium.launch>> | undefined;
afterAll(() => browser?.close());

/** Opens a repository's report, and fails the test if the page has an error or asks for anything else. */
async function open(context, repo, options = {}) {
  need(context, "chromium on the PATH", ["chromium", "--version"]);
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser ??= await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const folder = new Repo().write({ "report.html": repo.whichtests(["--format", "html"]).stdout });
  const url = pathToFileURL(folder.path("report.html")).href;
  const page = await browser.newPage({ offline: true, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return { page, texts: (selector) => page.locator(selector).allTextContents() };
}

test("draws the change, and picking a test lights up its chain", async (context) => {
  const { page, texts } = await open(context, changedShop());
  expect(await texts("h1")).toEqual(["2 of 5 tests, in 2 files"]);
  expect(await texts(".box.change b")).toEqual(["net", "legacy_rate"]);
  expect(await texts(".box.entry.untested b")).toEqual(["POST /checkout"]);
  expect(await texts("#notes li")).toContain("J1 check out");
  expect(await texts(".lit")).toEqual([]);

  await page.getByRole("option", { name: "test_total" }).click();
  expect(await texts(".box.lit b")).toEqual(["net", "total", "test_total"]);
  expect(await texts("#chain code")).toEqual(["tests/test_cart.py:5", "shop/cart.py:5", "shop/price.py:1"]);
  await page.keyboard.press("ArrowDown");
  expect(await texts(".box.lit b")).toEqual(["net", "test_net"]);
});

test("a search or a box narrows the tests", async (context) => {
  const { page, texts } = await open(context, changedShop());
  await page.keyboard.press("/");
  await page.keyboard.type("shop.cart TOTAL");
  expect(await texts(".row b")).toEqual(["test_total"]);
  await page.keyboard.press("Escape");
  expect(await texts(".row b")).toEqual(["test_total", "test_net"]);
  await page.locator(".box.symbol:not(.untested)").click();
  expect(await texts("#count")).toEqual(["1 of 2 tests"]);
});

test("follows the system's theme, and switches", async (context) => {
  const { page } = await open(context, changedShop(), { colorScheme: "dark" });
  const brightness = async () =>
    Number(/\d+/.exec(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))[0]);
  expect(await brightness()).toBeLessThan(50);
  await page.getByRole("button", { name: "Light theme" }).click();
  expect(await brightness()).toBeGreaterThan(200);
});

test("names from the repository stay text", async (context) => {
  const name = "checks/</script><!--<img src=x onerror=alert(1)>&amp;";
  const config = '[[suites]]\nrunner = "custom"\ninclude = ["checks/**"]\n';
  const repo = Repo.with({ "whichtests.toml": config }).write({ [name]: "", "<b>bold.bin": "" });
  const { page, texts } = await open(context, repo);
  await page.getByRole("option").click();
  expect(await texts("#chain h2")).toEqual([name]);
  expect((await texts("#warnings li"))[0]).toContain("<b>bold.bin");
  expect(await page.locator("img").count()).toBe(0);
});

test("with 5,000 tests, the page holds a few hundred elements and reaches the last test", async (context) => {
  const testsOf = (file) => Array.from({ length: 50 }, (_, index) => `def test_${file}_${index}():\n    use()\n`);
  const files = Array.from({ length: 100 }, (_, file) => [
    `tests/test_${file + 100}.py`,
    ["from core import rate\n\ndef use():\n    return rate()\n", ...testsOf(file)].join("\n"),
  ]);
  const repo = Repo.with({ "core.py": "def rate():\n    return 1\n", ...Object.fromEntries(files) });
  const { page, texts } = await open(context, repo.edit("core.py", "1", "2"));
  expect(await texts("#count")).toEqual(["5,000 tests"]);
  await page.locator("#list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.getByRole("option", { name: "test_99_49" }).click();
  expect(await texts(".box.lit b")).toEqual(["rate", "use", "test_199.py"]);
  expect(await page.locator("*").count()).toBeLessThan(500);
});
