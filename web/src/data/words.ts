export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** "Semantic model" for `semantic_model`. */
export function heading(key: string): string {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 999.5) return `${Number(milliseconds.toFixed(milliseconds < 10 ? 1 : 0))} ms`;
  if (seconds < 60) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

const dates = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});

export function dateText(time: number): string {
  return dates.format(time);
}

let relativeTimes: Intl.RelativeTimeFormat | undefined;

export function agoText(time: number): string {
  const minutes = (Date.now() - time) / 60_000;
  if (Math.abs(minutes) < 1) return "just now";
  const units: [Intl.RelativeTimeFormatUnit, number][] = [
    ["year", 525_960],
    ["month", 43_830],
    ["day", 1440],
    ["hour", 60],
  ];
  const [unit, size] = units.find(([, size]) => Math.abs(minutes) >= 2 * size) ?? ["minute", 1];
  relativeTimes ??= new Intl.RelativeTimeFormat("en");
  return relativeTimes.format(-Math.trunc(minutes / size), unit);
}

export const byName = new Intl.Collator("en", { numeric: true }).compare;
