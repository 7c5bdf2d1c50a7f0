import { render, type ComponentChildren, type JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { loadPart } from "./data/parts.ts";
import { findResource, index, type Resource } from "./data/project.ts";
import { linkTo, useRoute, type Route } from "./data/route.ts";
import { heading } from "./data/words.ts";
import { SearchView } from "./find/results.tsx";
import { SearchBox } from "./find/search_box.tsx";
import { Sidebar } from "./find/sidebar.tsx";
import { LineageView } from "./graph/lineage_view.tsx";
import { HealthView } from "./health/health_view.tsx";
import { Overview } from "./pages/overview.tsx";
import { ResourcePage } from "./pages/resource_page.tsx";
import { Icon } from "./parts/icons.tsx";
import "./styles/index.css";
import { restoreTheme, switchTheme } from "./theme.ts";
import { warmUp } from "./warm_up.ts";

function Message({ title, text }: { title: string; text: string }): JSX.Element {
  return (
    <div class="page" role="alert">
      <h1>{title}</h1>
      <p class="lead">{text}</p>
      <a href={linkTo("overview")}>Go to the front page</a>
    </div>
  );
}

function Guarded({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary() as [Error | undefined, unknown];
  return error ? <Message title="This page cannot be shown" text={error.message} /> : children;
}

function View({ route, resource }: { route: Route; resource?: Resource }): JSX.Element {
  const { view, subject, parameters } = route;
  if (resource) return <ResourcePage resource={resource} parameters={parameters} />;
  if (view === "overview") return <Overview owner={subject} />;
  if (view === "lineage") return <LineageView parameters={parameters} />;
  if (view === "health") return <HealthView />;
  if (view === "search") return <SearchView query={parameters.q ?? ""} />;
  return (
    <Message title="Not found" text={`The project has no “${subject ?? view}”. It may have been renamed.`} />
  );
}

function App(): JSX.Element {
  const route = useRoute();
  const resource = findResource(route.subject);
  const place = `${route.view}/${route.subject ?? ""}`;
  const main = useRef<HTMLElement>(null);
  const [isMenuOpen, setMenuOpen] = useState(false);

  useLayoutEffect(() => {
    document.title = `${resource?.title ?? heading(route.view)} · ${index.project}`;
    main.current?.scrollTo(0, 0);
    // The keyboard stays in the tree for a reader who is walking it.
    if (isMenuOpen || !document.activeElement?.closest(".tree")) main.current?.focus({ preventScroll: true });
    setMenuOpen(false);
  }, [place]);

  return (
    <div class={`app on-${route.view === "lineage" ? "graph" : "page"}${isMenuOpen ? " menu-open" : ""}`}>
      <button class="skip button" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="top-bar">
        <button
          class="icon-button menu"
          aria-label="Browse"
          aria-controls="sidebar"
          aria-expanded={isMenuOpen}
          onClick={() => setMenuOpen(!isMenuOpen)}
        >
          <Icon name={isMenuOpen ? "close" : "menu"} />
        </button>
        <a class="brand" href={linkTo("overview")}>
          <Icon name="logo" />
          <span>{index.project}</span>
        </a>
        <nav aria-label="Views">
          {["overview", "lineage", "health"].map((view) => (
            <a href={linkTo(view)} aria-current={view === route.view ? "page" : undefined}>
              {heading(view)}
            </a>
          ))}
        </nav>
        <SearchBox />
        <button
          class="icon-button"
          aria-label="Switch between light and dark theme"
          title="Light or dark"
          onClick={switchTheme}
        >
          <Icon name="theme" />
        </button>
      </header>
      <Sidebar current={resource} asked={route.parameters.tree} />
      <main ref={main} tabIndex={-1}>
        <Guarded key={place}>
          <View route={route} resource={resource} />
        </Guarded>
      </main>
    </div>
  );
}

restoreTheme();
render(<App />, document.getElementById("site") ?? document.body);
// After what search needs. The search box deals with a failure.
loadPart("search").then(warmUp, warmUp);
