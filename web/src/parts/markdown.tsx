// The only place where a project's text becomes HTML.

import purifier from "dompurify";
import { Marked } from "marked";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Parts } from "../data/format.ts";
import { isOneFile, usePart } from "../data/parts.ts";
import { highlight } from "./highlight.ts";

const allowedTags = (
  "a abbr b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre " +
  "s small span strong sub summary sup table tbody td tfoot th thead tr u ul"
).split(" ");
const allowedAttributes = "align alt colspan height href open rowspan src start title width".split(" ");

/**
 * Only for looks, as the sanitizer comes after it. Unknown tags stay visible, since `array<int>` in a description
 * is no markup. Handlers are renamed, since Chromium logs an error for each even while the sanitizer reads it.
 */
function tidyHtml(html: string): string {
  return html
    .replace(/<!--[^]*?-->/g, "")
    .replace(/<\/?(\w*)/g, (start, tag: string) =>
      allowedTags.includes(tag.toLowerCase()) ? start : `&lt;${start.slice(1)}`,
    )
    .replace(/<[^<>]*/g, (tag) => tag.replace(/(?<=[\s"'/])on(?=\w+\s*=)/gi, "data-on"));
}

const parser = new Marked({
  renderer: {
    html: ({ text }) => tidyHtml(text),
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    code: ({ text, lang = "" }) => `<pre title="${/^\w*/.exec(lang)?.[0] ?? ""}">${highlight(text)}</pre>`,
  },
});

/** Pictures from elsewhere become links, since showing them would tell another host who is reading. */
function placePicture(picture: HTMLImageElement, embedded?: Parts["pictures"]): void {
  const source = picture.getAttribute("src") ?? "";
  const [site, url] = [new URL(".", location.href).href, URL.parse(source, location.href)];
  if (url?.protocol === "data:") return;
  if (url?.href.startsWith(site)) {
    if (!embedded) return;
    const found = Object.entries(embedded).find(
      ([path]) => new URL(path, site).pathname === url.pathname,
    )?.[1];
    if (found) {
      picture.setAttribute("src", found);
      return;
    }
  }
  const isLinkable = /^https?:$/.test(url?.protocol ?? "") && !picture.closest("a");
  const standIn = picture.ownerDocument.createElement(isLinkable ? "a" : "span");
  if (isLinkable) standIn.setAttribute("href", source);
  standIn.textContent = picture.alt || source;
  picture.replaceWith(standIn);
}

/** The fragment belongs to an inert document, so nothing in it loads before it is attached. */
export function renderMarkdown(text: string, embedded?: Parts["pictures"]): DocumentFragment {
  const fragment =
    purifier.sanitize(parser.parse(text, { async: false }), {
      ALLOWED_TAGS: allowedTags,
      ALLOWED_ATTR: allowedAttributes,
      ALLOW_DATA_ATTR: false,
      RETURN_DOM_FRAGMENT: true,
    }) ?? new DocumentFragment();
  for (const picture of fragment.querySelectorAll("img")) placePicture(picture, embedded);
  for (const link of fragment.querySelectorAll("a[href]:not([href^='#'])")) {
    link.setAttribute("target", "_blank");
    link.setAttribute("rel", "noopener noreferrer");
  }
  for (const block of fragment.querySelectorAll<HTMLElement>("pre[title]")) {
    block.innerHTML = highlight(block.textContent, block.title);
    block.removeAttribute("title");
  }
  return fragment;
}

export function Markdown({ text }: { text?: string }): JSX.Element | null {
  const element = useRef<HTMLDivElement>(null);
  const needsPictures = isOneFile && /!\[|<im/i.test(text ?? "");
  const pictures = usePart(needsPictures ? "pictures" : undefined);
  useLayoutEffect(() => {
    if (text && (pictures || !needsPictures))
      element.current?.replaceChildren(renderMarkdown(text, pictures));
  }, [text, pictures]);
  return text ? <div class="markdown" ref={element} /> : null;
}
