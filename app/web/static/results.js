// The grids of scenes: a search's results, and the library.

import { likeThis } from "./detail.js";
import { address, ask, changed, el, fileName, parameters, percent, picture, viewOf } from "./parts.js";
import { drawingOf } from "./sketch.js";

const PAGE = 24;
export const FILTERS = ["class", "with", "without"];
const only = (keys) => new URLSearchParams([...address()].filter(([key]) => keys.includes(key)));

function card(scene) {
  const name = fileName(scene.path), copies = (scene.paths?.length ?? 1) - 1;
  const shown = picture(viewOf(scene.id, { view: scene.view, objects: scene.objects }), "");
  return el("li.card", {},
    el("a.open", { href: changed({ open: scene.id }), id: `card ${scene.id}` },
      el("span.frame", {}, shown, scene.rank && el("span.rank", {}, scene.rank)),
      el("span.line", {}, el("strong", {}, name), scene.rank && el("span.figure", {}, scene.score.toFixed(2)))),
    el("p", {}, scene.explanation?.text ?? `${scene.class} (${scene.basis})`, copies > 0 && ` With ${copies} identical ${copies > 1 ? "copies" : "copy"}.`),
    el("a.more", { href: likeThis(scene.id), "aria-label": `More like ${name}` }, "More like this"));
}

const grid = (scenes) => el("ol.grid", {}, scenes.map(card));
const button = (label, changes) => el("a.button", { href: changed(changes), id: label }, label);

export async function libraryPage() {
  const skip = Number(address().get("skip")) || 0;
  const { total, scenes } = await ask(`scenes?${only(FILTERS)}&${parameters({ skip, top: PAGE })}`);
  const pages = el("div.pages", {}, skip > 0 && button("Previous", { skip: Math.max(skip - PAGE, 0) }), skip + PAGE < total && button("Next", { skip: skip + PAGE }));
  const status = total > PAGE ? `Scenes ${skip + 1} to ${skip + scenes.length} of ${total}.` : `${total} ${total === 1 ? "scene" : "scenes"}.`;
  return { status, content: [grid(scenes), pages] };
}

function understood(found) {
  const words = found.reading.map((word) =>
    word.label ? (word.negated ? "no " : "") + word.label : `“${word.phrase}” is unknown`);
  const classes = found.classes.filter((one, n) => !n || one.probability >= 0.1).map((one) => `${one.label} ${percent(one.probability)}`);
  return [
    found.query !== found.text && `Seen as ${classes.join(", ")}.`,
    words.length && `Read as: ${words.join("; ")}.`,
    !found.results.length && "No scene passes the filters.",
    found.weak && "Even the best match is weak: the library may hold nothing like this.",
  ].filter(Boolean).join(" ");
}

export async function searchPage(library) {
  const asked = only(["text", "scene", "picture", "method", ...FILTERS]), sketch = address().get("sketch");
  if (!sketch && !asked.size) {
    const tries = library.classes.slice(0, 5).map((text) => el("a.chip", { href: changed({ text }) }, text));
    const welcome = el("div.welcome", {}, el("h1", {}, `Search ${library.scenes.toLocaleString()} scenes`),
      el("p", {}, "Type a sentence, drop or paste a photo, or draw. Each result says why it matched."), el("div.chips", {}, tries));
    return { content: [welcome, grid((await ask("scenes?top=8")).scenes)] };
  }
  const top = Number(address().get("top")) || PAGE / 2;
  const found = await ask(`search?${asked}&top=${top}`, sketch ? { method: "POST", body: await drawingOf(sketch) } : {});
  const more = found.results.length === top && button("Show more", { top: top + PAGE });
  return { found, status: understood(found), content: [grid(found.results), el("div.pages", {}, more)] };
}
