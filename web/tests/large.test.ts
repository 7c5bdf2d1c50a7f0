// These run on a project too large to show whole: 70 models in each of `early` and `late`.

import assert from "node:assert/strict";
import { section, shows, title, visit } from "./site.ts";

visit("the graph starts as folders, which open", "lineage", async (page) => {
  await shows(page.getByRole("status"), "140 nodes, by folder");
  await page.locator(".box.group", { hasText: "late" }).getByRole("link").click();
  await shows(page.getByRole("status"), /^70 nodes$/);
  assert.equal(await page.locator(".box").count(), 70);
});

visit("a folder that a page opened closes behind it", "model/model.test.late_69", async (page) => {
  const folder = (name: string, expanded: boolean): Promise<void> =>
    page.getByRole("button", { name: new RegExp(`^${name}`), expanded }).waitFor();
  await folder("late", true);
  await section(page, "Parents").getByRole("link").click();
  await shows(page.locator(".tree [aria-current]"), "early_69");
  await folder("late", false);

  // But not while the reader is in the tree.
  await page.getByRole("button", { name: /^late/ }).click();
  await page.locator(".tree").getByText("late_0").click();
  await shows(title(page), "late_0");
  await folder("early", true);
});

visit(
  "the panel shows the chosen column and the model's name",
  "lineage?node=model.test.late_0&column=column_59",
  async (page) => {
    for (const wanted of [".panel [aria-current=true]", ".panel h2"]) {
      const place = await page.locator(wanted).boundingBox();
      assert.ok(place && place.y > 0 && place.y < 720, wanted);
    }
  },
  { viewport: { width: 1280, height: 720 } },
);
