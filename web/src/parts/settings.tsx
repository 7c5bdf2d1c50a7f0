import type { JSX } from "preact";
import type { Json, JsonObject } from "../data/format.ts";
import { Name } from "./controls.tsx";

function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function settingText(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(settingText).join(value.some(isObject) ? "\n" : ", ");
  if (!isObject(value)) return String(value);
  return flatten(value)
    .map(([key, text]) => `${key}: ${text}`)
    .join(", ");
}

function flatten(settings: JsonObject, prefix = ""): [string, string][] {
  return Object.entries(settings).flatMap(([key, value]) =>
    isObject(value) ? flatten(value, `${prefix}${key}.`) : [[prefix + key, settingText(value)]],
  );
}

/** Nested keys are joined with dots. */
export function Settings({ settings }: { settings: JsonObject }): JSX.Element {
  return (
    <dl class="settings">
      {flatten(settings).map(([key, text]) => (
        <div>
          <dt>
            <Name text={key} />
          </dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
