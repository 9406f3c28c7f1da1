// The scene semantic tree, one class's occurrence distribution, and the heat map.

import { address, ask, bar, changed, el, parameters, percent } from "./parts.js";

const OBJECTS = 32, BARS = 14;
const scenesOf = (filters) => `?${parameters({ page: "library", ...filters })}`;

function branch(node, below, chosen) {
  const count = el("small", {}, ` ${node.scenes}`);
  const label = node.objects
    ? el("a", { href: changed({ node: node.id }), id: `node ${node.id}`, "aria-current": node === chosen }, node.label)
    : el("span.hypernym", { title: node.synset }, node.label);
  const children = (below.get(node.id) ?? []).map((child) => branch(child, below, chosen));
  return el("li", {}, label, count, children.length > 0 && el("ul", {}, children));
}

function distribution(node) {
  const bars = node.objects.slice(0, BARS).map((row) =>
    bar(el("a", { href: scenesOf({ class: node.id, with: row.object }) }, row.object), row.probability, `${row.probability.toFixed(2)} (${row.count}/${row.scenes})`));
  return el("section.panel.distribution", {},
    el("h2", {}, node.label, " ", el("small", {}, node.synset)),
    el("p", {}, "P(object | class), and how many of ", el("a", { href: scenesOf({ class: node.id }) }, "its scenes"), " hold each."),
    bars.length ? bars : el("p", {}, "No object was named in them."));
}

function heatMap(classes) {
  const rows = Map.groupBy(classes.flatMap((node) => node.objects), (row) => row.object);
  const weight = (name) => rows.get(name).reduce((sum, row) => sum + row.count, 0);
  const names = [...rows.keys()].sort((a, b) => weight(b) - weight(a)).slice(0, OBJECTS);
  function cell(name, node) {
    const row = node.objects.find((one) => one.object === name);
    if (!row) return el("td");
    const label = `${name} in ${node.label}: ${row.count} of ${row.scenes} scenes, ${percent(row.probability)}`;
    const link = { href: scenesOf({ class: node.id, with: name }), title: label, "aria-label": label, "--share": row.probability };
    return el("td", {}, el(row.probability > 0.6 ? "a.dark" : "a", link, row.count));
  }
  const table = el("table.heat", {},
    el("tr", {}, el("td"), names.map((name) => el("th", { scope: "col" }, el("span", {}, name)))),
    classes.map((node) => el("tr", {}, el("th", { scope: "row" }, node.label), names.map((name) => cell(name, node)))));
  return el("section.panel.wide", {}, el("h2", {}, "Objects by class"),
    el("p", {}, "Colour is P(object | class). A number counts scenes, and leads to them."), el("div.scroll", {}, table));
}

export async function treePage() {
  const { nodes } = await ask("tree");
  const classes = nodes.filter((node) => node.objects);
  const chosen = classes.find((node) => node.id === address().get("node")) ?? classes.toSorted((a, b) => b.scenes - a.scenes)[0];
  const below = Map.groupBy(nodes, (node) => node.parent);
  const tree = el("section.panel", {}, el("h2", {}, "Classes, under their WordNet hypernyms"),
    el("ul.tree", {}, below.get(null).map((node) => branch(node, below, chosen))));
  return { content: el("div.explorer", {}, tree, distribution(chosen), heatMap(classes)) };
}
