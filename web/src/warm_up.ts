// A library's first call is several times slower than its next. Making those calls while the reader is still
// looking at the first view keeps them out of the first page that is opened.

import { nodes } from "./data/project.ts";
import { agoText } from "./data/words.ts";
import { neighbourhood, nodeDiagram } from "./graph/diagram.ts";
import { layOut } from "./graph/layout.ts";
import { highlight } from "./parts/highlight.ts";
import { renderMarkdown } from "./parts/markdown.tsx";

const steps = [
  () => {
    const joined = nodes.find(({ parents }) => parents.length > 1);
    if (joined) layOut(nodeDiagram(neighbourhood(joined, 10).near));
  },
  // V8 compiles a regular expression once to run it, and again to run it fast.
  () => ["One *line*.", "A `second` [line](#)."].map((text) => renderMarkdown(text)),
  () => highlight("select 'a', count(1) from {{ b }} -- c", "jinja-sql"),
  () => agoText(0),
];

export function warmUp(): void {
  if (!("requestIdleCallback" in window)) return;
  for (const step of steps) requestIdleCallback(step);
}
