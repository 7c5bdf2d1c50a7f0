import assert from "node:assert/strict";
import { section, shows, title, visit } from "./site.ts";

visit("the tree leads to a page for each kind of resource", "", async (page) => {
  const pages = {
    orders: ["As the till sends them.", "Late", "5 Mar 2024, 06:07 UTC", "cents"],
    countries: ["Seed", "VARCHAR", "Succeeded"],
    history: ["Snapshot", "dbt_valid_from", "check_cols"],
    twice: ["Function", "returns", "x * 2"],
    doubled: ["Two of it.", /Used by.*revenue/, "endmacro"],
    board: ["Finance team", /Parents.*revenue/, "revenue (test failed)"],
    broken: ["Error", "no_such_column"],
    after_broken: ["Skipped", "broken (build failed)"],
  };
  for (const [name, texts] of Object.entries(pages)) {
    await page.locator(".tree").getByText(name, { exact: true }).click();
    await shows(title(page), name);
    await shows(page.getByRole("main"), ...texts);
    assert.equal(await page.locator("[href^=javascript]").count(), 0);
  }
  assert.equal(await page.locator(".tree").getByText("unlisted").count(), 0);
});

visit("a model has its code, config, family and age", "model/model.test.revenue", async (page) => {
  await shows(page.locator(".tiles"), /5 Mar 2024, 06:07 UTC.*from raw.orders/);
  await shows(section(page, "Columns"), /dropped.*not in the warehouse/);
  await shows(section(page, "Config"), /materialized\s*table/);
  await shows(section(page, "Parents"), "priced");
  await shows(section(page, "Children"), "board");
  await shows(page.locator(".hljs-template-tag"), "ref('priced')");
  await page.getByRole("button", { name: "Compiled" }).click();
  await page.waitForURL(/code=compiled/);
  await page.reload();
  await shows(section(page, "Code"), "2 * sum(amount)");
  await shows(page.locator(".hljs-keyword"), "select");
});

visit("the warehouse tree holds only relations", "overview?tree=warehouse", async (page) => {
  await shows(page.locator(".tree"), /^test\d+main\d+after_brokenbrokencountrieshistoryordersrevenue/);
  assert.equal(await page.locator(".tree").getByText("priced").count(), 0);
});

visit("search covers names, columns, descriptions and tags", "", async (page) => {
  const best = {
    STG_ORD: "stg_orders",
    cents: "raw.orders.cents",
    "euros takings": "revenue.total",
    to: "revenue.total",
    "revenue.country": "revenue.country",
    finance: /revenue.*#finance/,
    "two of": "doubled",
    unlisted: "Nothing matches",
    "(*[": "Nothing matches",
  };
  for (const [query, text] of Object.entries(best)) {
    await page.getByRole("combobox").fill(query);
    await shows(page.getByRole("option").first(), text);
  }
  await page.getByRole("combobox").fill("amount");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await page.waitForURL(/search\?q=amount/);
  await shows(page.getByRole("main"), "stg_orders.amount", "history.amount");
});

visit("health has the run, its timeline and the sources", "health", async (page) => {
  await shows(page.locator(".tiles"), /1 failed, \d built, 1 skipped/, "build on dev");
  await shows(section(page, "Sources"), /raw.orders.*5 Mar 2024.*Late/);
  await shows(section(page, "Timeline"), "Thread 1", "Critical path:");
  await page.getByRole("group", { name: "Critical path" }).locator(".bar.critical").first().waitFor();
});

visit("a link to something that is gone says so", "model/model.test.gone%", async (page) => {
  await shows(page.getByRole("alert"), "model.test.gone");
});
