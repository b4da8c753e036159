// The browser against the command line.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { BINARY, button, expect, home, result, ROOT, run, step, test } from "./studio";

const SHARED = join(ROOT, "../shared");
const CASES = existsSync(SHARED) ? join(SHARED, "cases") : join(ROOT, "crates/cli/tests/cases");

async function expectSame(page, files: string[], flags: string[] = []) {
  const { version, verdict } = JSON.parse(
    String(
      spawnSync(BINARY, ["audit", ...files, ...flags, "--json"], { maxBuffer: 1 << 28 }).stdout,
    ),
  );
  await expect(result(page), files[0]).toHaveAttribute("data-version", version);
  await expect(result(page), files[0]).toHaveAttribute("data-verdict", verdict);
}

test("every case has the same version and verdict", async ({ page }) => {
  test.setTimeout(600_000);
  const cases = readdirSync(CASES).filter((name) => /\.(econ|json)$/.test(name));
  expect(cases.length).toBeGreaterThan(50);
  for (const name of cases) {
    await home(page);
    await page.locator("input[type=file]").setInputFiles(join(CASES, name));
    await run(page);
    await expectSame(page, [join(CASES, name)]);
    await expect(page.getByRole("alert"), name).toHaveCount(0);
  }
});

test("the Minecraft tables are audited while the page goes on drawing", async ({ page }) => {
  test.skip(!existsSync(SHARED), "needs ../shared");
  const files = ["prices-100.csv", "recipes.csv"].map((name) =>
    join(SHARED, "tables/minecraft-1.21", name),
  );
  await page.locator("input[type=file]").setInputFiles(files);
  await page.getByLabel("Opening money").fill("1000000");
  await page.getByLabel("Shops never run out").check();
  await step(page, "Run");
  // An engine on the page's own thread would need an instance there.
  await page.evaluate(() => Object.assign(WebAssembly, { Instance: null, instantiate: null }));
  await run(page);
  await expectSame(page, files, ["--start", "1000000", "--stock", "unlimited"]);
  await expect(result(page)).toContainText("23 loops pay");
  await expect(result(page)).toContainText("rates: the loop and its surroundings");
  await button(page, "Apply all, and run again").click();
  await expect(result(page)).toHaveAttribute("data-verdict", "bounded");
});
