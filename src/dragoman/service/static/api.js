// Calling the server. Paths are relative, as in "api/model", so that a proxy may add its own.
// A call that fails throws an ApiError, which is shown as a toast unless somebody catches it.

import { el } from "./dom.js";

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message[0].toUpperCase() + message.slice(1));
    this.status = status;
  }
}

/** What the browser keeps for this server. */
export const stored = {
  name: (name) => `dragoman:${location.pathname}:${name}`,
  get: (name) => JSON.parse(localStorage.getItem(stored.name(name))),
  set: (name, value) => localStorage.setItem(stored.name(name), JSON.stringify(value)),
};

/** `options` are those of `fetch`, such as `signal`, and `key` to try another than the stored one. */
export const get = (path, query, options) => json(withQuery(path, query), options);
export const post = (path, body, options) => send("POST", path, body, options);
export const put = (path, body, options) => send("PUT", path, body, options);
export const patch = (path, body, options) => send("PATCH", path, body, options);
export const remove = (path, options) => json(path, { method: "DELETE", ...options });

/** Posts a form. A field is a file, a text, or a list of them. */
export function upload(path, fields, options) {
  const body = new FormData();
  for (const [name, value] of entries(fields)) body.append(name, value);
  return json(path, { method: "POST", body, ...options });
}

/** Saves the answer as a file: under `name`, or else the name that the server gives. */
export async function download(path, name, query) {
  const response = await request(withQuery(path, query));
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: name ?? nameOf(response) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function withQuery(path, query = {}) {
  const text = String(new URLSearchParams(entries(query)));
  return text ? `${path}?${text}` : path;
}

function entries(fields) {
  return Object.entries(fields)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => (value ?? "") !== "");
}

function nameOf(response) {
  const header = response.headers.get("content-disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(header);
  return encoded ? decodeURIComponent(encoded[1]) : (/filename="?([^";]+)/.exec(header)?.[1] ?? "");
}

function send(method, path, body, options) {
  const headers = { "Content-Type": "application/json" };
  return json(path, { method, headers, body: JSON.stringify(body ?? {}), ...options });
}

async function json(path, options) {
  const response = await request(path, options);
  return response.status === 204 ? null : response.json();
}

async function request(path, { key = stored.get("key"), ...options } = {}) {
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${encodeURIComponent(key)}` }) };
  const response = await fetch(path, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new ApiError("the server does not answer; is it running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(problem.error || `the server answered with status ${response.status}`, response.status);
}
