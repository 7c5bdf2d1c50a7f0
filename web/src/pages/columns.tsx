import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Column, Test } from "../data/format.ts";
import { usePart } from "../data/parts.ts";
import type { Resource } from "../data/project.ts";
import { linkTo, linkWith, pageLink } from "../data/route.ts";
import { statusText } from "../data/trust.ts";
import { Canvas } from "../graph/canvas.tsx";
import { traceColumn, type Step } from "../graph/column_path.ts";
import { nodeDiagram } from "../graph/diagram.ts";
import { selectorOf } from "../graph/selection.ts";
import { Badge, Name, ResourceLink, Section, useFirst } from "../parts/controls.tsx";
import { Icon } from "../parts/icons.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { useRevealed } from "../parts/reveal.ts";
import { settingText } from "../parts/settings.tsx";

const mostStepsDrawn = 25;

function sameName(left: string | undefined, right: string): boolean {
  return left?.replaceAll('"', "").toLowerCase() === right.toLowerCase();
}

function Ends({
  title,
  steps,
  otherwise,
}: {
  title: string;
  steps: Omit<Step, "unresolved">[];
  otherwise?: string;
}): JSX.Element | null {
  const [shown, more] = useFirst(steps, 6);
  if (steps.length === 0 && !otherwise) return null;
  return (
    <div role="group" aria-label={title}>
      <h3>{title}</h3>
      {shown.map(({ node, column }) => (
        <ResourceLink resource={node} column={column} />
      ))}
      {more}
      {steps.length === 0 && <p class="quiet">{otherwise}</p>}
    </div>
  );
}

function Path({ node, column }: { node: Resource; column: string }): JSX.Element | null {
  const origins = usePart("columns");
  const path = useMemo(() => origins && traceColumn(origins, node, column), [origins, node, column]);
  const diagram = useMemo(() => path && nodeDiagram([], path, mostStepsDrawn), [path]);
  if (!path || !diagram) return null;
  const derived = new Set(path.links.map(([, user]) => user));
  const isCut = Math.max(path.upstream.length, path.downstream.length) > mostStepsDrawn;
  const origin =
    node.parents.length === 0 && node.type !== "model"
      ? "It starts here."
      : "It is computed from no other column.";
  return (
    <div class="column-path">
      <Canvas
        diagram={diagram}
        label={`Path of ${column}`}
        current={node}
        insidePage
        linkOf={(box, column) => pageLink(box.node, { column })}
      />
      <div class="lists">
        <Ends
          title="Comes from"
          steps={path.upstream.filter((step) => !derived.has(step) && !step.unresolved)}
          otherwise={[path.start, ...path.upstream].some((step) => step.unresolved) ? "Not known." : origin}
        />
        <Ends
          title="Feeds"
          steps={path.downstream.toSorted((a, b) => Number(!!a.column) - Number(!!b.column))}
          otherwise="No column or exposure that is known."
        />
        <Ends
          title="Could not be traced further"
          steps={[path.start, ...path.upstream].filter((step) => step.unresolved)}
        />
        <Ends title="May also feed" steps={path.unknown.map((node) => ({ node }))} />
      </div>
      <a href={linkTo("lineage", { select: `+${selectorOf(node)}+`, node: node.id, column })}>
        {isCut ? "Only the nearest steps are drawn. See the whole path" : "See it in the full graph"}
      </a>
    </div>
  );
}

interface RowProps {
  node: Resource;
  column: Column;
  tests: Test[];
  isOpen: boolean;
  isMissing: boolean;
}

function Row({ node, column, tests, isOpen, isMissing }: RowProps): JSX.Element {
  const { name, type, description, tags = [], constraints = [], meta } = column;
  return (
    <tbody class={isOpen ? "open" : ""} ref={useRevealed<HTMLTableSectionElement>(isOpen)}>
      <tr>
        <th scope="row">
          <a href={linkWith({ column: isOpen ? "" : name, test: "" })} aria-expanded={isOpen}>
            <Icon name="chevron" />
            <code>
              <Name text={name} />
            </code>
          </a>
        </th>
        <td class="type">
          {isMissing ? <Badge status="warn" text="not in the warehouse" /> : <span>{type}</span>}
        </td>
        <td>
          <Markdown text={description} />
          {meta && isOpen && <p class="quiet">{settingText(meta)}</p>}
          {[...constraints.map(({ type }) => type.replace("_", " ")), ...tags.map((tag) => `#${tag}`)].map(
            (text) => (
              <span class="tag">{text}</span>
            ),
          )}
        </td>
        <td class="column-tests">
          {tests.length > 0 && (
            <div>
              {tests.map((test) => (
                <a
                  href={linkWith({ test: test.id, column: "" })}
                  title={statusText(test.status)}
                  aria-label={`${test.kind}: ${statusText(test.status)}`}
                >
                  <Badge status={test.status} text={test.kind} />
                </a>
              ))}
            </div>
          )}
        </td>
      </tr>
      {isOpen && (
        <tr>
          <td colSpan={4}>
            <Path node={node} column={name} />
          </td>
        </tr>
      )}
    </tbody>
  );
}

interface ColumnsProps {
  node: Resource;
  columns: Column[];
  tests: Test[];
  open?: string;
}

export function Columns({ node, columns, tests, open }: ColumnsProps): JSX.Element {
  const inCatalog = columns.some(({ absent }) => !absent);
  const [shown, more] = useFirst(
    columns,
    Math.max(150, columns.findIndex(({ name }) => sameName(open, name)) + 1),
  );
  const hasTests = tests.some(({ column }) => column !== undefined);
  const hint =
    inCatalog || !node.entry.relation
      ? "Choose a column to follow it"
      : "Not in the catalog of the warehouse";
  return (
    <Section title="Columns" total={columns.length} aside={<span class="quiet">{hint}</span>}>
      <div class="card">
        <table class={hasTests ? "columns tested" : "columns"}>
          <thead>
            <tr>
              <th>Name</th>
              <th>Type</th>
              <th>{columns.some(({ description }) => description) && "Description"}</th>
              <th>{hasTests && "Tests"}</th>
            </tr>
          </thead>
          {shown.map((column) => (
            <Row
              key={column.name}
              node={node}
              column={column}
              tests={tests.filter((test) => sameName(test.column, column.name))}
              isOpen={sameName(open, column.name)}
              isMissing={inCatalog && column.absent === true}
            />
          ))}
        </table>
      </div>
      {more}
    </Section>
  );
}
