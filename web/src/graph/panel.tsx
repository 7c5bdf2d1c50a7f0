import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useDetails } from "../data/parts.ts";
import type { Resource } from "../data/project.ts";
import { linkWith, pageLink } from "../data/route.ts";
import { Kind, Name } from "../parts/controls.tsx";
import { Icon } from "../parts/icons.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { selectorOf } from "./selection.ts";

/** Beside the graph: the chosen node and its columns. */
export function Panel({ node, column }: { node: Resource; column?: string }): JSX.Element {
  const details = useDetails(node);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }, [details, column]);
  return (
    <aside class="panel" aria-label={node.title}>
      <header>
        <Kind resource={node} />
        <a class="icon-button" href={linkWith({ node: "", column: "" })} aria-label="Close">
          <Icon name="close" />
        </a>
        <h2>
          <Name text={node.title} />
        </h2>
      </header>
      <Markdown text={details?.description} />
      <p class="actions">
        <a class="button" href={pageLink(node)}>
          Open page
        </a>
        <a class="button" href={linkWith({ select: `+${selectorOf(node)}+`, exclude: "" })}>
          Only its lineage
        </a>
      </p>
      {!!details?.columns?.length && <h3>Choose a column to light its path</h3>}
      <ul ref={list}>
        {details?.columns?.map(({ name, type }) => (
          <li key={name}>
            <a href={linkWith({ column: name === column ? "" : name })} aria-current={name === column}>
              <code>
                <Name text={name} />
              </code>
              <small>{type}</small>
            </a>
          </li>
        ))}
      </ul>
    </aside>
  );
}
