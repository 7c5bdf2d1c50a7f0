import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { usePart } from "../data/parts.ts";
import { findResource, type Resource } from "../data/project.ts";
import { linkWith, setParameters, type Parameters } from "../data/route.ts";
import { count } from "../data/words.ts";
import { Choice } from "../parts/controls.tsx";
import { Canvas } from "./canvas.tsx";
import { traceColumn } from "./column_path.ts";
import { nodeDiagram, type Box } from "./diagram.ts";
import { folderDiagram } from "./folders.ts";
import { Legend } from "./legend.tsx";
import { Panel } from "./panel.tsx";
import { select, SelectionError } from "./selection.ts";

/** More nodes than this are shown by folder, unless the reader asks for them all. */
const mostUngrouped = 120;
const mostDrawn = 1500;

function Filter({ name, value, hint }: { name: string; value: string; hint: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return (
    <label class={`filter ${name}`}>
      <span>--{name}</span>
      <input
        name={name}
        ref={input}
        placeholder={hint}
        aria-label={name === "select" ? "Select nodes" : "Exclude nodes"}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

function trySelect(include: string, exclude: string): { chosen: Resource[]; problem?: string } {
  try {
    return { chosen: select(include, exclude) };
  } catch (error) {
    if (error instanceof SelectionError) return { chosen: [], problem: error.message };
    throw error;
  }
}

export function LineageView({ parameters }: { parameters: Parameters }): JSX.Element {
  const { select: include = "", exclude = "", column, show } = parameters;
  const colouring = parameters.colour === "status" ? "status" : "layer";
  const node = findResource(parameters.node);
  const origins = usePart(node && column ? "columns" : undefined);
  const { chosen, problem } = useMemo(() => trySelect(include, exclude), [include, exclude]);
  const path = useMemo(
    () => (origins && node && column ? traceColumn(origins, node, column) : undefined),
    [origins, node, column],
  );
  const isLarge = chosen.length > mostUngrouped;
  const diagram = useMemo(() => {
    if (path) return nodeDiagram(isLarge ? [] : chosen, path, mostDrawn / 2);
    return (
      (isLarge && show !== "nodes" ? folderDiagram(chosen, node) : undefined) ??
      nodeDiagram(chosen.slice(0, mostDrawn))
    );
  }, [chosen, path, show, isLarge && show !== "nodes" && node]);
  const isGrouped = diagram.boxes.some((box) => box.group);

  const linkOf = ({ node, group }: Box, column = ""): string => {
    if (!group) return linkWith({ node: node.id, column });
    const within = (include.match(/\S+/g) ?? [""]).map((word) =>
      [word, group.selector].filter(Boolean).join(","),
    );
    const isNarrower = include === "" || /^resource_type:model,[^\s,]+$/.test(include);
    return linkWith({
      select: isNarrower ? group.selector : within.join(" "),
      show: group.isLoose ? "nodes" : "",
      node: "",
      column: "",
    });
  };
  const apply = (form: HTMLFormElement): void => {
    location.hash = linkWith({
      ...(Object.fromEntries(new FormData(form)) as Parameters),
      column: "",
      show: "",
    });
  };

  return (
    <div class="lineage">
      <h1 class="unseen">Lineage</h1>
      <form
        class="toolbar"
        onSubmit={(event) => {
          event.preventDefault();
          apply(event.currentTarget);
        }}
      >
        <Filter name="select" value={include} hint="everything; try +orders+ or tag:daily" />
        <Filter name="exclude" value={exclude} hint="nothing" />
        <button class="button primary">Apply</button>
        <Choice
          label="Colour by"
          options={{ layer: "Layer", status: "Status" }}
          value={colouring}
          onChoose={(colour) => setParameters({ colour })}
        />
      </form>
      <div class="stage">
        {diagram.boxes.length > 0 ? (
          <Canvas
            diagram={diagram}
            label="Lineage graph"
            colouring={colouring}
            current={node}
            linkOf={linkOf}
          />
        ) : (
          <p class="canvas empty" role="alert">
            {problem ?? "Nothing matches this selection."}
          </p>
        )}
        {node && <Panel node={node} column={column} />}
      </div>
      <footer>
        <Legend diagram={diagram} colouring={colouring} />
        <p role="status">
          {path
            ? `${count(path.upstream.length, "step")} upstream, ${path.downstream.length.toLocaleString("en")} downstream`
            : count(chosen.length, "node")}
          {isGrouped && ", by folder. "}
          {!path &&
            !isGrouped &&
            chosen.length > mostDrawn &&
            `, of which the first ${count(mostDrawn, "is", "are")} drawn. `}
          {isGrouped && chosen.length <= mostDrawn && (
            <a href={linkWith({ show: "nodes" })}>Show each node</a>
          )}
          {!path && isLarge && show === "nodes" && (
            <>
              . <a href={linkWith({ show: "" })}>Show by folder</a>
            </>
          )}
        </p>
      </footer>
    </div>
  );
}
