// Building elements, asking the server, and the address bar. Text only ever becomes text nodes.

export const $ = (selector) => document.querySelector(selector);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const fileName = (path) => path.split(/[\\/]/).pop();

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value);
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

export function parameters(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value !== undefined && value !== null));
}

export async function ask(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server cannot be reached. Is sceneseek serve still running?");
  });
  const answer = await response.json().catch(() => ({ error: "The server failed on this request." }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

export const address = () => new URLSearchParams(location.search);

// The present address with some values changed; null removes one.
export function changed(changes) {
  const next = address();
  for (const key of Object.keys(changes)) next.delete(key);
  for (const [key, value] of parameters(changes)) if (value) next.append(key, value);
  return `?${next}`;
}

export function go(query, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", query);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const viewOf = (id, where = {}) => `api/scenes/${id}/view?${parameters(where)}`;

export function picture(source, alt) {
  const onerror = (event) => event.target.replaceWith(el("span.absent", {}, "This file cannot be opened now."));
  return el("img", { src: source, alt, loading: "lazy", onerror });
}

export function bar(label, share, figure, kind = "") {
  const fill = el(`span.fill.${kind || "plain"}`, { "--share": Math.min(Math.abs(share), 1) });
  return el("div.bar", {}, el("span", {}, label), el("span.track", {}, fill), el("span.figure", {}, figure));
}
