import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { index, type Resource } from "../data/project.ts";
import { pageLink, setParameters } from "../data/route.ts";
import { byName, dateText } from "../data/words.ts";
import { Choice, TroubleMark, useFirst } from "../parts/controls.tsx";
import { Icon, ResourceIcon } from "../parts/icons.tsx";
import { buildTree, placeOf, sectionOf, typeOrder, type Folder, type TreeKind } from "./trees.ts";

/** A tree this small starts with every folder open. */
const mostAllOpen = 40;
const sectionOrder = typeOrder.map(sectionOf);

interface BranchProps {
  folder: Folder;
  kind: TreeKind;
  depth: number;
  openDepth: number;
  /** The current resource, and the folders below this one that lead to it. */
  trail?: { current: Resource; rest: string[] };
}

function sortedEntries({ folder, kind, depth }: BranchProps): (Folder | Resource)[] {
  const holdsSections = kind === "project" && (depth === 0 || folder.folders.has("Models"));
  const rank = ({ name }: Folder): number => {
    if (!holdsSections) return 0;
    return sectionOrder.includes(name) ? sectionOrder.indexOf(name) : name === "Packages" ? 99 : 98;
  };
  return [
    ...[...folder.folders.values()].sort((a, b) => rank(a) - rank(b) || byName(a.name, b.name)),
    ...folder.leaves.toSorted((a, b) => byName(leafName(a, kind), leafName(b, kind))),
  ];
}

function leafName({ entry, title }: Resource, kind: TreeKind): string {
  if (kind === "warehouse") return entry.relation?.[2] ?? title;
  return entry.source === undefined ? title : entry.name;
}

function Entries(props: BranchProps): JSX.Element {
  const { folder, kind, depth, trail } = props;
  const entries = useMemo(() => sortedEntries(props), [folder]);
  const [first, more] = useFirst(entries, 60);
  const onTrail = trail?.rest[0] === undefined ? trail?.current : folder.folders.get(trail.rest[0]);
  const shown = onTrail && !first.includes(onTrail) ? [...first, onTrail] : first;
  return (
    <ul>
      {shown.map((entry) =>
        "leaves" in entry ? (
          <Branch
            {...props}
            key={entry.name}
            folder={entry}
            depth={depth + 1}
            trail={trail && entry === onTrail ? { ...trail, rest: trail.rest.slice(1) } : undefined}
          />
        ) : (
          <li key={entry.id}>
            <a
              href={pageLink(entry)}
              title={entry.title}
              aria-current={entry === onTrail ? "page" : undefined}
            >
              <ResourceIcon resource={entry} />
              <span>{leafName(entry, kind)}</span>
              <TroubleMark resource={entry} />
            </a>
          </li>
        ),
      )}
      {more && <li>{more}</li>}
    </ul>
  );
}

function Branch(props: BranchProps): JSX.Element {
  const { folder, depth, openDepth, trail } = props;
  const isMinor = openDepth === 1 && ["Macros", "Seeds", "Sources"].includes(folder.name);
  const [chosen, setOpen] = useState<boolean>();
  // A folder that a page opened closes when the page is left, unless that would move rows under the reader.
  const isHeld = useRef(false);
  isHeld.current = useMemo(
    () =>
      trail !== undefined || (isHeld.current && !!document.querySelector(".tree:is(:hover, :focus-within)")),
    [trail?.current],
  );
  const isOpen = chosen ?? (isHeld.current || (depth <= openDepth && !isMinor));
  useLayoutEffect(() => {
    if (trail && chosen === false) setOpen(undefined);
  }, [trail?.current]);
  // A change of page redraws only the folders that lead to the old page or the new one.
  const entries = useMemo(() => <Entries {...props} />, [trail?.current]);
  return (
    <li>
      <button
        class={depth === 1 ? "top" : ""}
        aria-expanded={isOpen}
        title={folder.name}
        onClick={() => setOpen(!isOpen)}
      >
        <Icon name="chevron" />
        <span>{folder.name}</span>
        <small>{folder.size.toLocaleString("en")}</small>
      </button>
      {isOpen && entries}
    </li>
  );
}

function moveByArrow(event: KeyboardEvent): void {
  const row = event.target as HTMLElement;
  const rows = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("a, button")];
  const next = rows[rows.indexOf(row) + 1];
  const parent = row.closest("ul")?.previousElementSibling as HTMLElement | null;
  const moves: Partial<Record<string, () => void>> = {
    ArrowDown: () => next?.focus(),
    ArrowUp: () => rows[rows.indexOf(row) - 1]?.focus(),
    ArrowRight: () => (row.ariaExpanded === "false" ? row.click() : next?.focus()),
    ArrowLeft: () => (row.ariaExpanded === "true" ? row.click() : parent?.focus()),
  };
  if (event.altKey || !(event.key in moves)) return;
  event.preventDefault();
  moves[event.key]?.();
}

/** `asked` is the URL's choice of tree, which lasts until another is made. */
export function Sidebar({ current, asked }: { current?: Resource; asked?: string }): JSX.Element {
  const chosen = useRef<TreeKind>("project");
  if (asked === "project" || asked === "warehouse") chosen.current = asked;
  const kind = chosen.current;
  const tree = useMemo(() => buildTree(kind), [kind]);
  const rest = current && placeOf(current, kind);
  useLayoutEffect(() => {
    requestAnimationFrame(() =>
      document.querySelector(".tree [aria-current]")?.scrollIntoView({ block: "nearest" }),
    );
  }, [current, kind]);
  return (
    <nav class="sidebar" id="sidebar" aria-label="Browse">
      <Choice
        label="Tree"
        options={{ project: "Project", warehouse: "Warehouse" }}
        value={kind}
        onChoose={(choice) => setParameters({ tree: choice })}
      />
      <div class="tree" onKeyDown={moveByArrow}>
        <Entries
          key={kind}
          folder={tree}
          kind={kind}
          depth={0}
          openDepth={tree.size <= mostAllOpen ? Infinity : 1}
          trail={rest && { current, rest }}
        />
      </div>
      <footer>Generated {dateText(index.generatedAt)}</footer>
    </nav>
  );
}
