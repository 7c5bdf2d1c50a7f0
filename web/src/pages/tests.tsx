import type { JSX } from "preact";
import type { Outcome, Tally, Test } from "../data/format.ts";
import { linkWith } from "../data/route.ts";
import { testSummary, testTone, toneOf, tones } from "../data/trust.ts";
import { count } from "../data/words.ts";
import { Code } from "../parts/code.tsx";
import { Ago, Badge, Name, Section, Tile, useFirst } from "../parts/controls.tsx";
import { Icon } from "../parts/icons.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { useRevealed } from "../parts/reveal.ts";
import { Settings } from "../parts/settings.tsx";

export function failureText({ failures, status }: Outcome): string {
  return failures && status !== "pass" ? count(failures, "failing row") : "";
}

function TestRow({ test, isOpen }: { test: Test; isOpen: boolean }): JSX.Element {
  return (
    <div class={isOpen ? "test open" : "test"} ref={useRevealed<HTMLDivElement>(isOpen)}>
      <a class="row" href={linkWith({ test: isOpen ? "" : test.id, column: "" })} aria-expanded={isOpen}>
        <Icon name="chevron" />
        <span class="row-name">
          <Name text={test.name} />
        </span>
        <span class="quiet">{failureText(test)}</span>
        <Badge status={test.status} />
      </a>
      {isOpen && (
        <div class="test-details">
          <Markdown text={test.description} />
          {test.message && <pre class="message">{test.message}</pre>}
          <Settings
            settings={{ test: test.kind, ...(test.column && { column: test.column }), ...test.arguments }}
          />
          {test.compiled && <Code code={test.compiled} language="sql" />}
          {test.endedAt !== undefined && (
            <p class="quiet">
              Last result <Ago time={test.endedAt} />
            </p>
          )}
        </div>
      )}
    </div>
  );
}

export function Tests({ tests, open }: { tests: Test[]; open?: string }): JSX.Element {
  const worstFirst = tests.toSorted(
    (a, b) => tones.indexOf(toneOf(a.status)) - tones.indexOf(toneOf(b.status)),
  );
  const [shown, more] = useFirst(worstFirst, Math.max(10, worstFirst.findIndex(({ id }) => id === open) + 1));
  return (
    <Section title="Tests" total={tests.length}>
      <div class="card rows">
        {shown.map((test) => (
          <TestRow key={test.id} test={test} isOpen={test.id === open} />
        ))}
      </div>
      {more}
    </Section>
  );
}

export function TestsTile({ tally, coverage }: { tally?: Tally; coverage: string }): JSX.Element {
  const [gravest, rest] = testSummary(tally);
  return (
    <Tile label="Tests" value={gravest} tone={testTone(tally)}>
      {[rest, coverage].filter(Boolean).join("; ")}
    </Tile>
  );
}
