import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Details } from "../data/format.ts";
import { useDetails } from "../data/parts.ts";
import { index, type Resource } from "../data/project.ts";
import { linkTo, type Parameters } from "../data/route.ts";
import { Kind, Name, Section } from "../parts/controls.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Settings } from "../parts/settings.tsx";
import { Columns } from "./columns.tsx";
import { CodeSection, Family, Signature, Surroundings } from "./sections.tsx";
import { Tests } from "./tests.tsx";
import { Trust } from "./trust.tsx";

function Heading({ resource, details }: { resource: Resource; details?: Details }): JSX.Element {
  const { entry, title } = resource;
  const url = details?.properties?.url;
  const owner = details?.properties?.owner as { name?: string; email?: string | string[] } | undefined;
  return (
    <header class="page-head">
      <p>
        <Kind resource={resource} />
        {resource.package !== index.project && (
          <a class="tag" href={linkTo("overview", {}, resource.package)}>
            {resource.package}
          </a>
        )}
        {entry.tags?.map((tag) => (
          <a class="tag" href={linkTo("lineage", { select: `tag:${tag.replace(/[\s,]/g, "?")}` })}>
            #{tag}
          </a>
        ))}
      </p>
      <h1>
        <Name text={entry.label ?? title} />
      </h1>
      <p class="whereabouts">
        {entry.label !== undefined && <code>{title}</code>}
        {entry.relation && (
          <code title="In the warehouse">
            <Name text={entry.relation.filter(Boolean).join(".")} />
          </code>
        )}
        <code title="In the project">
          <Name text={entry.path} />
        </code>
        {owner && <span>Owned by {[owner.name, owner.email].filter(Boolean).join(", ")}</span>}
        {typeof url === "string" && /^https?:\/\//i.test(url) && (
          <a href={url} target="_blank" rel="noopener noreferrer">
            Open ↗
          </a>
        )}
      </p>
    </header>
  );
}

function Shortcuts({ names }: { names: string[] }): JSX.Element {
  return (
    <nav class="shortcuts" aria-label="On this page">
      {names.map((name) => (
        <button onClick={() => document.querySelector(`.section[aria-label=${name}]`)?.scrollIntoView()}>
          {name === "Parents" ? "Parents and children" : name}
        </button>
      ))}
    </nav>
  );
}

export function ResourcePage({
  resource,
  parameters,
}: {
  resource: Resource;
  parameters: Parameters;
}): JSX.Element {
  const details = useDetails(resource);
  const { columns = [], tests = [] } = details ?? {};
  const settings = { ...resource.config, ...details?.properties };
  const isLinked = resource.parents.length + resource.children.length > 0;
  const sections = [
    isLinked && "Lineage",
    columns.length > 0 && "Columns",
    tests.length > 0 && "Tests",
    details?.code !== undefined && "Code",
    Object.keys(settings).length > 0 && "Config",
    "Parents",
  ];
  // What lies below the graph waits for the frame after it, unless the URL points there.
  const [isTopDrawn, setTopDrawn] = useState((parameters.column ?? parameters.test) !== undefined);
  useEffect(() => {
    if (details) setTopDrawn(true);
  }, [details]);
  return (
    <article class="page" aria-busy={!details || !isTopDrawn}>
      <Heading resource={resource} details={details} />
      {details && (
        <>
          <div class="lead">
            <Markdown text={details.description} />
            {!details.description && <p class="quiet">No description yet.</p>}
            {details.sourceDescription && (
              <div class="about-source">
                <b>About {resource.entry.source}</b>
                <Markdown text={details.sourceDescription} />
              </div>
            )}
          </div>
          {resource.type !== "macro" && <Trust node={resource} details={details} />}
          {resource.type !== "macro" && <Shortcuts names={sections.filter((name) => name !== false)} />}
          {isLinked && <Surroundings node={resource} />}
        </>
      )}
      {details && isTopDrawn && (
        <>
          {columns.length > 0 && (
            <Columns node={resource} columns={columns} tests={tests} open={parameters.column} />
          )}
          <Signature details={details} />
          {tests.length > 0 && <Tests tests={tests} open={parameters.test} />}
          {details.code && <CodeSection details={details} asked={parameters.code} />}
          {Object.keys(settings).length > 0 && (
            <Section title="Config">
              <Settings settings={settings} />
            </Section>
          )}
          <Family resource={resource} details={details} />
        </>
      )}
    </article>
  );
}
