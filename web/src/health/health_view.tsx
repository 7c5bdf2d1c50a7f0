import type { JSX } from "preact";
import type { Task } from "../data/format.ts";
import { usePart } from "../data/parts.ts";
import { index, nodes, reach, resources, type Resource } from "../data/project.ts";
import { linkTo, pageLink } from "../data/route.ts";
import { freshnessText, sourceTime, toneOf, tones } from "../data/trust.ts";
import { count, dateText, duration } from "../data/words.ts";
import { failureText } from "../pages/tests.tsx";
import { Ago, Badge, Name, Section, useFirst } from "../parts/controls.tsx";
import { Summary } from "./summary.tsx";
import { isTimed, lengthOf, taskLink, taskName, type TimedTask } from "./tasks.ts";
import { Timeline } from "./timeline.tsx";

function severity(status: string | undefined): number {
  return tones.indexOf(toneOf(status));
}

function Problem({ task }: { task: Task }): JSX.Element {
  const subject = resources[task.page ?? -1];
  const below = subject ? [...reach([subject], "children")].slice(1) : [];
  const exposures = below.filter(({ type }) => type === "exposure").map(({ title }) => title);
  const facts = [
    task.test && subject && `Test of ${subject.title}`,
    failureText(task),
    below.length > 0 && `${count(below.length, "node")} downstream`,
    exposures.length > 0 &&
      `reaches ${exposures.slice(0, 3).join(", ")}${exposures.length > 3 ? " and more" : ""}`,
    task.earlier && "from an earlier run",
  ];
  return (
    <a class="problem" href={taskLink(task)}>
      <b>
        <Name text={taskName(task)} />
      </b>
      <Badge status={task.status} />
      <span class="quiet">{facts.filter(Boolean).join(" · ")}</span>
      {task.message && !failureText(task) && <pre class="message">{task.message}</pre>}
    </a>
  );
}

function Problems({ tasks }: { tasks: Task[] }): JSX.Element | null {
  const problems = tasks.filter(({ status }) => ["bad", "warn"].includes(toneOf(status)));
  const [shown, more] = useFirst(
    problems.sort((a, b) => severity(a.status) - severity(b.status)),
    10,
  );
  if (problems.length === 0) return null;
  const link = <a href={linkTo("lineage", { colour: "status" })}>See it in the graph</a>;
  return (
    <Section title="Needs attention" total={problems.length} aside={link}>
      <div class="card rows">
        {shown.map((task) => (
          <Problem task={task} />
        ))}
      </div>
      {more}
    </Section>
  );
}

function Sources({ sources }: { sources: Resource[] }): JSX.Element {
  const [shown, more] = useFirst(
    sources.toSorted((a, b) => severity(a.entry.freshness) - severity(b.entry.freshness)),
    10,
  );
  return (
    <Section title="Sources" total={sources.length}>
      <div class="card rows">
        {shown.map((source) => {
          const [time, { freshness, loadedAt }] = [sourceTime(source), source.entry];
          return (
            <a class="row" href={pageLink(source)}>
              <span class="row-name">
                <Name text={source.title} />
              </span>
              <span class="quiet">
                {time !== undefined && `Data as of ${dateText(time)}`}
                {loadedAt !== undefined && (
                  <>
                    , loaded <Ago time={loadedAt} />
                  </>
                )}
              </span>
              <Badge status={freshness} text={freshnessText(freshness)} />
            </a>
          );
        })}
      </div>
      {more}
    </Section>
  );
}

function Slowest({ tasks }: { tasks: TimedTask[] }): JSX.Element {
  const [shown, more] = useFirst(
    tasks.toSorted((a, b) => lengthOf(b) - lengthOf(a)),
    10,
  );
  return (
    <Section title="Results, slowest first" total={tasks.length}>
      <div class="card rows">
        {shown.map((task) => (
          <a class="row" href={taskLink(task)}>
            <span class="row-name">
              <Name text={taskName(task)} />
            </span>
            <span class="quiet">{duration(lengthOf(task))}</span>
            <Badge status={task.status} />
          </a>
        ))}
      </div>
      {more}
    </Section>
  );
}

export function HealthView(): JSX.Element {
  const tasks = usePart("health");
  const timed = tasks?.filter(isTimed).sort((a, b) => a.startedAt - b.startedAt) ?? [];
  const sources = nodes.filter(({ type }) => type === "source");
  return (
    <article class="page" aria-busy={!tasks}>
      <h1>Health</h1>
      <p class="lead">
        {index.run ? (
          `The latest result of every node on ${index.target}. The last run began on ${dateText(index.run.startedAt)}.`
        ) : (
          <>
            Run <code>lauter build</code> before <code>lauter docs generate</code> to see results here.
          </>
        )}
      </p>
      <Summary />
      {tasks && <Problems tasks={tasks} />}
      {timed.length > 0 && <Timeline tasks={timed} />}
      {tasks && sources.length > 0 && <Sources sources={sources} />}
      {timed.length > 0 && <Slowest tasks={timed} />}
    </article>
  );
}
