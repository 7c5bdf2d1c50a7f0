import type { JSX } from "preact";
import { index, nodes, type Resource } from "../data/project.ts";
import { pageLink } from "../data/route.ts";
import { sourceTime, toneOf, worst } from "../data/trust.ts";
import { count, dateText, duration } from "../data/words.ts";
import { TestsTile } from "../pages/tests.tsx";
import { Ago, Tile } from "../parts/controls.tsx";

function BuildTile(): JSX.Element {
  const { run, target } = index;
  const outcomes = Map.groupBy(nodes, ({ entry, type }) => {
    const words = { bad: "failed", warn: "built", good: "built", skipped: "skipped", none: "" };
    return type === "source" && entry.status === "success" ? "loaded" : words[toneOf(entry.status)];
  });
  const counts = ["failed", "loaded", "built", "skipped"].flatMap((word) => {
    const size = outcomes.get(word)?.length;
    return size ? [`${size.toLocaleString("en")} ${word}`] : [];
  });
  const tone = worst(nodes.map(({ entry }) => toneOf(entry.status)));
  return (
    <Tile label="Builds" value={counts.join(", ") || "Nothing built"} tone={tone}>
      {run ? (
        <>
          Last <code>{run.command}</code> on {target}, <Ago time={run.startedAt} />, in{" "}
          {duration((run.seconds ?? 0) * 1000)}
        </>
      ) : (
        `No run on ${target} is recorded`
      )}
    </Tile>
  );
}

function SourcesTile({ sources }: { sources: Resource[] }): JSX.Element {
  const [oldest] = sources
    .flatMap((source) => {
      const time = sourceTime(source);
      return time === undefined ? [] : [{ source, time }];
    })
    .sort((a, b) => a.time - b.time);
  const tone = worst(sources.map(({ entry }) => toneOf(entry.freshness)));
  return oldest ? (
    <Tile label="Data as of" value={dateText(oldest.time)} tone={tone === "none" ? undefined : tone}>
      <Ago time={oldest.time} />, from <a href={pageLink(oldest.source)}>{oldest.source.title}</a>
    </Tile>
  ) : (
    <Tile label="Data as of" value="Unknown">
      No load or freshness check is recorded
    </Tile>
  );
}

export function Summary(): JSX.Element {
  const models = nodes.filter(({ type }) => type === "model");
  const sources = nodes.filter(({ type }) => type === "source");
  const tested = models.filter(({ entry }) => entry.tests).length;
  return (
    <dl class="tiles">
      <BuildTile />
      <TestsTile
        tally={index.tests}
        coverage={`${tested.toLocaleString("en")} of ${count(models.length, "model")} tested`}
      />
      {sources.length > 0 && <SourcesTile sources={sources} />}
    </dl>
  );
}
