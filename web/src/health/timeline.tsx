import type { JSX } from "preact";
import { statusText, toneOf, type Tone } from "../data/trust.ts";
import { byName, count, duration } from "../data/words.ts";
import { Section, useFirst } from "../parts/controls.tsx";
import { lengthOf, taskLink, taskName, type TimedTask } from "./tasks.ts";

/** Tasks shorter than this share of the run are drawn as one bar with their neighbours. */
const finestShare = 1 / 400;

interface Bar {
  task: TimedTask;
  endedAt: number;
  merged: number;
}

function barsOf(tasks: TimedTask[], finest: number): Bar[] {
  const isPlain = (task: TimedTask): boolean =>
    !task.critical && toneOf(task.status) === "good" && lengthOf(task) < finest;
  const bars: Bar[] = [];
  for (const task of tasks) {
    const last = bars.at(-1);
    if (last && isPlain(last.task) && isPlain(task) && task.endedAt - last.task.startedAt < 3 * finest) {
      last.endedAt = task.endedAt;
      last.merged++;
    } else {
      bars.push({ task, endedAt: task.endedAt, merged: 1 });
    }
  }
  return bars;
}

/** Round times from zero, about five of them. */
function ticksOf(span: number): number[] {
  const magnitude = 10 ** Math.floor(Math.log10(span / 5));
  const step = ([1, 2, 5].find((factor) => span / (factor * magnitude) <= 6) ?? 10) * magnitude;
  return Array.from({ length: Math.ceil((span * 0.9) / step) }, (_, at) => at * step);
}

/** `tasks` are in order of their start, and there is at least one. */
export function Timeline({ tasks }: { tasks: TimedTask[] }): JSX.Element {
  const start = tasks[0]?.startedAt ?? 0;
  const span = Math.max(tasks.reduce((end, task) => Math.max(end, task.endedAt), 0) - start, 1);
  const percent = (milliseconds: number): string => `${(milliseconds / span) * 100}%`;
  const threads = [...Map.groupBy(tasks, ({ thread = "" }) => thread)].sort(([a], [b]) => byName(a, b));
  const critical = tasks.filter((task) => task.critical);
  const [shownCritical, more] = useFirst(critical, 25);

  const bar = ({ task, endedAt, merged }: Bar): JSX.Element => (
    <a
      class={`bar ${toneOf(task.status)}${task.critical ? " critical" : ""}`}
      style={{ left: percent(task.startedAt - start), width: percent(endedAt - task.startedAt) }}
      href={merged === 1 ? taskLink(task) : undefined}
      tabIndex={-1}
      title={
        merged > 1
          ? count(merged, "short task")
          : `${taskName(task)}: ${statusText(task.status)}, ${duration(lengthOf(task))}`
      }
    >
      {merged === 1 && lengthOf(task) > span / 9 && <span>{taskName(task)}</span>}
    </a>
  );
  const hasTone = (tone: Tone): boolean => tasks.some(({ status }) => toneOf(status) === tone);
  const legend = (
    <ul class="legend">
      <li style={{ "--colour": "var(--accent)" }}>Critical path</li>
      <li style={{ "--colour": "var(--bar)" }}>Other tasks</li>
      {hasTone("warn") && <li style={{ "--colour": "var(--warn)" }}>Warning</li>}
      {hasTone("bad") && <li style={{ "--colour": "var(--bad)" }}>Failed</li>}
    </ul>
  );

  return (
    <Section title="Timeline" aside={legend}>
      <div class="card timeline">
        <div class="lane axis" aria-hidden="true">
          <span>{count(tasks.length, "task")}</span>
          <div>
            {ticksOf(span).map((tick) => (
              <i style={{ left: percent(tick) }}>{tick === 0 ? "0" : duration(tick)}</i>
            ))}
          </div>
        </div>
        {threads.map(([thread, own]) => (
          <div class="lane">
            <span>{thread.replace(/^Thread-(\d+).*/, "Thread $1")}</span>
            <div aria-hidden="true">{barsOf(own, span * finestShare).map(bar)}</div>
          </div>
        ))}
        <div role="group" aria-label="Critical path">
          <p>
            <b>Critical path: {duration(critical.reduce((sum, task) => sum + lengthOf(task), 0))}</b> of{" "}
            {duration(span)}. Each of these had to wait for the one before, so more threads would not shorten
            it.
          </p>
          {shownCritical.map((task) => (
            <div class="lane">
              <span>
                <a href={taskLink(task)} title={taskName(task)}>
                  {taskName(task)}
                </a>
                <small>{duration(lengthOf(task))}</small>
              </span>
              <div aria-hidden="true">{bar({ task, endedAt: task.endedAt, merged: 1 })}</div>
            </div>
          ))}
          {more}
        </div>
      </div>
    </Section>
  );
}
