// Finds resources and columns by name, tag and description. A plain scan is quick enough for 10,000 models.

import { index, resources, type Resource } from "../data/project.ts";

export interface Hit {
  resource: Resource;
  column?: string;
  /** The description, or the tags if only they match. */
  text: string;
  score: number;
}

/** For each page, all its text in lower case. */
const haystacks = new WeakMap<string[][], string[]>();

export function prepareSearch(texts: string[][]): string[] {
  const prepared =
    haystacks.get(texts) ??
    resources.map(({ title, entry, page }) =>
      [title, entry.label, entry.relation?.[2], entry.tags, texts[page]?.join("\n")].join("\n").toLowerCase(),
    );
  haystacks.set(texts, prepared);
  return prepared;
}

export function wordsOf(query: string): string[] {
  return query.toLowerCase().match(/\S+/g) ?? [];
}

function nameScore(name: string, words: string[]): number {
  if (!words.every((word) => name.includes(word))) return 0;
  const phrase = words.join("_");
  const closeness = phrase.length / name.length;
  if (name === phrase || name.endsWith(`.${phrase}`)) return 100;
  const begins = (word: string): boolean =>
    name.startsWith(word) || ["_", ".", " "].some((gap) => name.includes(gap + word));
  // A match inside a word, as of "id" in "provider", ranks below a column that begins so.
  return (begins(phrase) ? 70 : words.every(begins) ? 60 : 30) + closeness * 9;
}

/** The best reason to show a resource whose text holds every word. */
function bestHit(resource: Resource, own: string[], words: string[]): Hit {
  const { entry, title } = resource;
  const text = own[0] ?? "";
  const name = title.toLowerCase();
  const bonus = (resource.package === index.project ? 0 : -2) + (resource.type === "macro" ? -28 : 0);
  const named = Math.max(
    nameScore(name, words),
    entry.label ? nameScore(entry.label.toLowerCase(), words) : 0,
  );
  if (named) return { resource, text, score: named + bonus };
  if (entry.tags && nameScore(entry.tags.join(" ").toLowerCase(), words)) {
    return { resource, text: entry.tags.map((tag) => `#${tag}`).join(" "), score: 45 + bonus };
  }
  // Words that the resource's name lacks, as in "orders total".
  const rest = words.filter((word) => !name.includes(word));
  const holdsRest = (text = ""): boolean => rest.every((word) => text.toLowerCase().includes(word));
  let best: Hit = { resource, text, score: holdsRest(text) ? 25 : 10 };
  for (let at = 1; at < own.length; at += 2) {
    const [column = "", description = ""] = [own[at], own[at + 1]];
    const named = nameScore(column.toLowerCase(), rest) / 2;
    const described = best.score < 20 && holdsRest(`${column} ${description}`) ? 20 : 0;
    const score = named ? named + (description ? 3 : 0) : described;
    if (score > best.score) best = { resource, column, text: description, score };
  }
  best.score += bonus;
  return best;
}

/** Best first. Every word must stand somewhere in a resource; `orders.total` also finds a column. */
export function search(texts: string[][], query: string): Hit[] {
  const prepared = prepareSearch(texts);
  const find = (words: string[]): Hit[] =>
    resources
      .filter(({ page, entry }) => !entry.hidden && words.every((word) => prepared[page]?.includes(word)))
      .map((resource) => bestHit(resource, texts[resource.page] ?? [], words))
      .sort((left, right) => right.score - left.score);
  const words = wordsOf(query.replace(/(?<!\S)(tag:|#)/g, ""));
  const hits = words.length > 0 ? find(words) : [];
  const pieces = wordsOf(query.replaceAll(".", " "));
  return hits.length === 0 && pieces.length > words.length ? find(pieces) : hits;
}
