import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { materializationOf, type Resource } from "../data/project.ts";
import { pageLink } from "../data/route.ts";
import { healthOf, isTroubled, statusText, toneOf, troubleText, type Tone } from "../data/trust.ts";
import { agoText, dateText, heading } from "../data/words.ts";
import { ResourceIcon, StatusIcon } from "./icons.tsx";

interface ChoiceProps<Key extends string> {
  label: string;
  options: Record<Key, string>;
  value: Key;
  onChoose: (key: Key) => void;
}

export function Choice<Key extends string>({
  label,
  options,
  value,
  onChoose,
}: ChoiceProps<Key>): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={label} title={label}>
      {(Object.keys(options) as Key[]).map((key) => (
        <button type="button" aria-pressed={key === value} onClick={() => onChoose(key)}>
          {options[key]}
        </button>
      ))}
    </div>
  );
}

interface SectionProps {
  title: string;
  total?: number;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, total, aside, children }: SectionProps): JSX.Element {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>
          {title} {total !== undefined && <small>{total.toLocaleString("en")}</small>}
        </h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** The first of many items, and a button for more if any are left. */
export function useFirst<Item>(items: Item[], first: number): [Item[], JSX.Element | false] {
  const [extra, setExtra] = useState(0);
  const left = items.length - first - extra;
  const more = left > 1 && (
    <button class="more" onClick={() => setExtra(extra + 200)}>
      Show {left > 200 ? `200 of ${left.toLocaleString("en")}` : left} more
    </button>
  );
  return [more ? items.slice(0, first + extra) : items, more];
}

/** An identifier that wraps between its words, and not in the middle of one. */
export function Name({ text }: { text: string }): JSX.Element {
  return <>{text.split(/(?<=[_./])(?=[^_./])/).flatMap((word, at) => (at > 0 ? [<wbr />, word] : word))}</>;
}

export function Kind({ resource }: { resource: Resource }): JSX.Element {
  return (
    <span class="kind">
      <ResourceIcon resource={resource} />
      {[heading(resource.type), materializationOf(resource)].filter(Boolean).join(" · ")}
    </span>
  );
}

export function TroubleMark({ resource }: { resource: Resource }): JSX.Element | null {
  return isTroubled(resource) ? <StatusIcon tone={healthOf(resource)} label={troubleText(resource)} /> : null;
}

export function ResourceLink({ resource, column }: { resource: Resource; column?: string }): JSX.Element {
  return (
    <a class="resource" href={pageLink(resource, { column })}>
      <ResourceIcon resource={resource} />
      <span>
        <Name text={resource.title} />
        {column !== undefined && (
          <code>
            <Name text={`.${column}`} />
          </code>
        )}
      </span>
      <TroubleMark resource={resource} />
    </a>
  );
}

export function Badge({ status, text }: { status?: string; text?: string }): JSX.Element {
  return (
    <span class={`badge ${toneOf(status)}`}>
      <StatusIcon tone={toneOf(status)} />
      {text ?? statusText(status)}
    </span>
  );
}

export function Ago({ time }: { time: number }): JSX.Element {
  return (
    <time dateTime={new Date(time).toISOString()} title={dateText(time)}>
      {agoText(time)}
    </time>
  );
}

interface TileProps {
  label: string;
  value: string;
  tone?: Tone;
  children?: ComponentChildren;
}

/** One entry of a `<dl class="tiles">`. */
export function Tile({ label, value, tone, children }: TileProps): JSX.Element {
  return (
    <div>
      <dt>{label}</dt>
      <dd class="value">
        {tone && <StatusIcon tone={tone} />}
        {value}
      </dd>
      <dd>{children}</dd>
    </div>
  );
}
