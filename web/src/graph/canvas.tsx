import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { layerColour, nodeColour } from "../data/layers.ts";
import { materializationOf, type Resource } from "../data/project.ts";
import { isTroubled, statusText, troubleText } from "../data/trust.ts";
import { count } from "../data/words.ts";
import { Icon, StatusIcon } from "../parts/icons.tsx";
import type { Box, Diagram } from "./diagram.ts";
import { layOut } from "./layout.ts";
import { healthOfBox, toneNames, type Colouring } from "./legend.tsx";
import { createViewport, type Viewport } from "./viewport.ts";

interface CanvasProps {
  diagram: Diagram;
  label: string;
  colouring?: Colouring;
  current?: Resource;
  insidePage?: boolean;
  /** Where a box leads, or one of its columns. */
  linkOf: (box: Box, column?: string) => string;
}

/** Below this scale, names cannot be read. */
const legibleScale = 0.7;
const phoneWidth = 700;

function captionOf({ node, group }: Box, colouring: Colouring): string {
  const kind = node.type.replace("_", " ");
  if (group) return count(group.members.length, node.type === "source" ? "source table" : kind);
  if (colouring === "layer") return materializationOf(node) ?? kind;
  if (isTroubled(node)) return troubleText(node);
  return node.entry.status ? statusText(node.entry.status).toLowerCase() : (materializationOf(node) ?? kind);
}

export function Canvas(props: CanvasProps): JSX.Element {
  const { diagram, label, colouring = "layer", current, insidePage = false, linkOf } = props;
  const layout = useMemo(() => layOut(diagram), [diagram]);
  const window = useRef<HTMLDivElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const viewport = useRef<Viewport | undefined>(undefined);
  const isCurrent = (box: Box): boolean => box.node === current && !box.group;
  const hasPath = diagram.boxes.some((box) => box.lit);

  useLayoutEffect(() => {
    if (!window.current || !sheet.current) return;
    viewport.current ??= createViewport(window.current, sheet.current, insidePage);
    const frames = [...layout.frames];
    // On a phone the whole is too small to read, so the view starts where the data does.
    const first = window.current.clientWidth < phoneWidth ? frames.find(([, { x }]) => x === 0) : undefined;
    const focus = (frames.find(([box]) => isCurrent(box)) ?? first)?.[1];
    viewport.current.fit(layout, insidePage ? legibleScale : focus ? 0.6 : 0.3, focus);
  }, [layout]);

  // Choosing a node opens a panel, which may cover it.
  useLayoutEffect(() => {
    const chosen = sheet.current?.querySelector(".current");
    if (chosen) viewport.current?.reveal(chosen);
  }, [current]);

  return (
    <div class="canvas" style={insidePage ? { height: `${Math.min(layout.height * 0.9 + 84, 440)}px` } : {}}>
      <div
        class="canvas-window"
        ref={window}
        tabIndex={0}
        role="group"
        aria-label={`${label}. Arrow keys pan; plus and minus zoom.`}
        onKeyDown={(event) => {
          if (!event.ctrlKey && !event.metaKey && !event.altKey && viewport.current?.press(event.key)) {
            event.preventDefault();
          }
        }}
        onFocusIn={({ target }) => {
          if (target instanceof HTMLAnchorElement && target.matches(":focus-visible"))
            viewport.current?.reveal(target);
        }}
      >
        <div
          class={hasPath ? "sheet has-path" : "sheet"}
          ref={sheet}
          style={{ width: `${layout.width}px`, height: `${layout.height}px` }}
        >
          <svg
            width={layout.width}
            height={layout.height}
            aria-hidden="true"
            class={diagram.wires.length > 200 ? "dense" : ""}
          >
            {[...layout.curves].map(([{ lit, from, to }, curve]) => (
              <path
                d={curve}
                class={lit ? "lit" : !hasPath && (isCurrent(from) || isCurrent(to)) ? "near" : ""}
              />
            ))}
          </svg>
          {[...layout.frames].map(([box, { x, y, width, height }]) => {
            const health = healthOfBox(box);
            const colour =
              colouring === "status" ? `var(--${health})` : (box.group ? layerColour : nodeColour)(box.node);
            return (
              <div
                key={box.key}
                class={["box", box.lit && "lit", box.group && "group", isCurrent(box) && "current"]
                  .filter(Boolean)
                  .join(" ")}
                style={{
                  left: `${x}px`,
                  top: `${y}px`,
                  width: `${width}px`,
                  height: `${height}px`,
                  "--colour": colour,
                }}
              >
                <a class="box-head" href={linkOf(box)} title={box.title} draggable={false}>
                  <b>{box.title}</b>
                  <small>{captionOf(box, colouring)}</small>
                  {(health === "bad" || health === "warn") && (
                    <StatusIcon tone={health} label={toneNames[health]} />
                  )}
                </a>
                {box.rows.map(({ column, unresolved }) => (
                  <a
                    class={unresolved ? "box-row unresolved" : "box-row"}
                    href={linkOf(box, column)}
                    title={unresolved ? "Its inputs could not all be traced" : column}
                    draggable={false}
                  >
                    {column}
                  </a>
                ))}
              </div>
            );
          })}
        </div>
      </div>
      <div class="canvas-tools">
        <button aria-label="Zoom in" title="Zoom in" onClick={() => viewport.current?.zoomBy(1.3)}>
          <Icon name="plus" />
        </button>
        <button aria-label="Zoom out" title="Zoom out" onClick={() => viewport.current?.zoomBy(1 / 1.3)}>
          <Icon name="minus" />
        </button>
        <button aria-label="Fit to view" title="Fit to view" onClick={() => viewport.current?.fit(layout)}>
          <Icon name="fit" />
        </button>
      </div>
    </div>
  );
}
