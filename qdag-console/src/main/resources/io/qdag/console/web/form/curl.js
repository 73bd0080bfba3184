import { hasCredential, path } from "../core/api.js";
import { write } from "../core/json.js";

const quoted = (word) => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** The headers that a run's options become. A header holds only ASCII, and JSON can escape the rest. */
export function headersOf({ principal, fresh }) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return {
    ...(principal !== undefined && { "QDAG-Principal": write(principal).replace(/[^ -~]/g, escape) }),
    ...(fresh && { "Cache-Control": "no-cache" }),
  };
}

/** The same request for a shell. It names a variable in place of the credential, so it is safe to pass on. */
export function curl(graph, asked) {
  const headers = { "Content-Type": "application/json", ...headersOf(asked) };
  return [
    `curl ${quoted(new URL(path`v1/graphs/${graph}/execute`, document.baseURI).href)}`,
    hasCredential() && '-H "Authorization: Bearer $QDAG_TOKEN"',
    ...Object.entries(headers).map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    `-d ${quoted(write(asked.input))}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}
