// The file of `audit --html`, opened from the disk as its reader would.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";

import { BINARY } from "./studio";

const HOSTILE = `"></section></template><script>alert(1)</script><img src=x id=injected>`;
const VAST = 10n ** 400n;

/** In the order of the file. No float tells the two greatest gains apart. */
const TRADES = [
  { item: "pear", gain: 9n, lot: 2 },
  { item: "apple", gain: VAST + 1n, lot: 4 },
  { item: "quince", gain: VAST + 2n, lot: 3 },
  { item: "melon", gain: 10n, lot: 1 },
];

/** A loop for each trade, which buys a lot one by one and sells it whole. */
function open(page: Page, trades: typeof TRADES) {
  const rates = trades.map(({ item, gain, lot }) => {
    const [good, buy, sell] = [`${item}_crate`, `buy_${item}`, `sell_${item}`].map((name) =>
      JSON.stringify(name),
    );
    const price = gain + BigInt(lot);
    return `asset ${good}\nrate ${buy}: 1 gold -> ${good}\nrate ${sell}: ${lot} ${good} -> ${price} gold\n`;
  });
  const [model, report] = ["market.econ", "report.html"].map((it) => test.info().outputPath(it));
  writeFileSync(model, `currency gold\naccount player: 100 gold\n${rates.join("")}`);
  const cwd = test.info().outputPath();
  expect(spawnSync(BINARY, ["audit", "market.econ", "--html", report], { cwd }).status).toBe(1);
  return page.goto(pathToFileURL(report).href);
}

/** The item of each loop that shows, from the top. */
async function items(page: Page) {
  const loops = await page.locator(".loops > section:visible").allInnerTexts();
  return loops.map((text) => /(?:sell|buy)_(\w+)/.exec(text)?.[1]);
}

test("the loops are searched and sorted from the keyboard", async ({ page }) => {
  await open(page, TRADES);
  const listed = await items(page);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  for (const sorted of [
    ["quince", "apple", "melon", "pear"],
    ["melon", "pear", "quince", "apple"],
    ["apple", "melon", "pear", "quince"],
    ["pear", "apple", "quince", "melon"],
  ]) {
    await page.keyboard.press("ArrowDown");
    expect(await items(page)).toEqual(sorted);
  }
  await page.keyboard.press("Home");
  expect(await items(page)).toEqual(listed);

  await page.keyboard.press("Shift+Tab");
  await page.keyboard.type("Market.econ QUINCE");
  expect(await items(page)).toEqual(["quince"]);
  await expect(page.getByRole("status")).toHaveText("1 of 4 on this page");
  await page.keyboard.press("Escape");
  expect(await items(page)).toEqual(listed);
  const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa"]).analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
});

test("a loop that has only a line is sorted with the others, and found by its item", async ({
  page,
}) => {
  const trades = [...Array(40).keys()].map((at) => ({
    item: `n${at}`,
    gain: BigInt(at + 1),
    lot: 1,
  }));
  await open(page, trades);
  const inLines = page.locator(".loops > section:not(.card)");
  await expect(inLines).toHaveCount(10);
  const last = (await items(page)).at(-1);
  await page.getByLabel("Sort by").selectOption("gain");
  expect(await items(page)).toEqual(trades.map(({ item }) => item).toReversed());
  await page.getByLabel("Search loops").fill(`${last}_crate`);
  expect(await items(page)).toEqual([last]);
});

test("names stay text, and the file fetches nothing", async ({ page }) => {
  const events: string[] = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(String(error)));
  await open(page, [...TRADES, { item: `odd${HOSTILE}`, gain: 1n, lot: 1 }]);
  await page.getByLabel("Search loops").fill(HOSTILE);
  expect(await items(page)).toEqual(["odd"]);
  await expect(page.locator("script")).toHaveCount(1);
  await expect(page.locator("#injected")).toHaveCount(0);
  expect(events).toEqual([page.url()]);
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("every loop shows, and no control does", async ({ page }) => {
    await open(page, TRADES);
    expect((await items(page)).toSorted()).toEqual(["apple", "melon", "pear", "quince"]);
    await expect(page.getByRole("search")).toHaveCount(0);
  });
});
