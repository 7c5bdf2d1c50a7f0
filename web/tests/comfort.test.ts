import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { section, shows, title, visit } from "./site.ts";

function background(page: Page): Promise<string> {
  return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
}

visit(
  "the theme follows the system until it is switched",
  "",
  async (page) => {
    assert.equal(await background(page), "rgb(20, 23, 26)");
    await page.getByRole("button", { name: /theme/ }).click();
    await page.reload();
    assert.equal(await background(page), "rgb(255, 255, 255)");
  },
  { colorScheme: "dark" },
);

visit("arrow keys walk the tree", "", async (page) => {
  await page.getByRole("button", { name: /^Sources/ }).focus();
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("button", { name: /^Sources/, expanded: false }).waitFor();
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await shows(title(page), "countries");
});

visit(
  "a page opens its folder, even one that the reader closed",
  "model/model.test.revenue",
  async (page) => {
    const marts = page.getByRole("button", { name: /^marts/ });
    await marts.click();
    assert.equal(await marts.getAttribute("aria-expanded"), "false");
    await section(page, "Children").getByText("board").click();
    await section(page, "Parents").getByText("revenue").click();
    await page.getByRole("button", { name: /^marts/, expanded: true }).waitFor();
  },
);

visit(
  "nothing is wider than a phone",
  "",
  async (page) => {
    const fits = async (): Promise<void> => {
      const widths = await page.locator("html, main").evaluateAll((all) => all.map((one) => one.scrollWidth));
      assert.deepEqual(widths, [360, 360], page.url());
    };
    await page.getByRole("button", { name: "Browse" }).click();
    await page.locator(".tree").getByText("revenue").click();
    await page.getByRole("link", { name: "total", exact: true }).click();
    await page.locator(".column-path").waitFor();
    await fits();
    for (const [view, sign] of Object.entries({
      Lineage: ".stage .box",
      Health: ".timeline",
      Overview: ".overview",
    })) {
      await page.getByRole("link", { name: view, exact: true }).click();
      await page.locator(sign).first().waitFor();
      await fits();
    }
    await page.getByRole("link", { name: "Lineage", exact: true }).click();
    const first = await page.locator(".box", { hasText: "raw.orders" }).boundingBox();
    assert.ok(first && first.height > 24, "a box is large enough to read");
  },
  { viewport: { width: 360, height: 740 } },
);
