// One scene: why it matched, its views and objects, and correcting its class.

import { $, ask, bar, changed, el, fileName, percent, picture, viewOf } from "./parts.js";
import { viewer } from "./viewer.js";

const section = (title, ...content) => el("section", {}, el("h3", {}, title), content);
export const likeThis = (id) => changed({ page: null, text: null, picture: null, sketch: null, open: null, skip: null, scene: id });

function score(result) {
  const terms = result.explanation.terms.filter((term) => Math.abs(term.value) >= 0.005 || result.explanation.missing.includes(term.name));
  const rest = result.score - terms.reduce((sum, term) => sum + term.value, 0);
  if (Math.abs(rest) >= 0.005) terms.push({ kind: "other", name: "small terms", value: rest });
  const longest = Math.max(1e-9, ...terms.map((term) => Math.abs(term.value)));
  const bars = terms.map((term) =>
    bar([term.name, " ", el("small", {}, term.kind)], term.value / longest, term.value.toFixed(2), term.value < 0 ? "against" : term.kind));
  return section(`Why it scores ${result.score.toFixed(2)}`, el("p", {}, result.explanation.text), el("div.terms", {}, bars));
}

function objects(scene, found, matched, view) {
  const kinds = Map.groupBy(scene.objects, (one) => one.label);
  const outlined = new Set(matched);
  const chips = [...kinds].map(([label, some]) => {
    const onclick = (event) => {
      const on = event.currentTarget.ariaPressed !== "true";
      event.currentTarget.ariaPressed = on;
      for (const one of some) outlined[on ? "add" : "delete"](one.id);
      view.show({ objects: [...outlined] });
    };
    const pressed = some.some((one) => outlined.has(one.id));
    return el("button.chip", { "aria-pressed": pressed, onclick }, label, some.length > 1 && ` ×${some.length}`);
  });
  const said = found?.reading.filter((word) => word.kind === "object").map((word) => (word.negated ? "no " : "") + word.label);
  const wanted = found && [...found.objects, ...said].map((label) => el("span.chip", {}, label));
  const list = (title, some) => el("div", {}, el("h4", {}, title), el("div.chips", {}, some.length ? some : el("small", {}, "None named.")));
  return section("Objects", el("div.sides", {}, wanted && list("In the query", wanted), list("In the scene: choose some to outline", chips)));
}

function correction(scene, saved) {
  const name = el("input", { list: "places", required: "", maxlength: 100, value: scene.class, "aria-label": "Its class" });
  const note = el("small", { role: "status" }, `Now: ${scene.class} (${scene.basis}).`);
  async function save(value) {
    const body = JSON.stringify({ name: value });
    await ask(`scenes/${scene.id}/class`, { method: "PUT", headers: { "Content-Type": "application/json" }, body })
      .then(saved, (error) => (note.textContent = error.message));
  }
  const onsubmit = (event) => (event.preventDefault(), save(name.value));
  const undo = scene.basis === "as corrected" && el("button", { type: "button", onclick: () => save(null) }, "Undo");
  return section("Class", el("form.row", { onsubmit }, name, el("button", {}, "Correct"), undo), note);
}

function pathOf(paths) {
  return section("File", paths.map((path) => {
    const text = el("code", {}, path);
    async function onclick(event) {
      getSelection().selectAllChildren(text);
      // The clipboard is closed to pages that are served over plain HTTP to another machine.
      event.target.textContent = await (navigator.clipboard?.writeText(path) ?? Promise.reject()).then(() => "Copied", () => "Selected");
    }
    return el("div.row", {}, text, el("button", { onclick }, "Copy path"));
  }));
}

function graph(scene) {
  const spoken = scene.relations.map(({ subject, predicate, object }) =>
    `${scene.objects[subject].label} ${predicate} ${scene.objects[object].label}`);
  return scene.objects.length > 0 && section("Scene graph",
    picture(`api/scenes/${scene.id}/graph`, "The objects, with an arrow for each relation"),
    el("details", {}, el("summary", {}, "Its relations as text"), el("p", {}, [...new Set(spoken)].join("; ") || "None.")));
}

export async function detail(id, found, saved) {
  const scene = await ask(`scenes/${encodeURIComponent(id)}`);
  const result = found?.results.find((one) => one.id === id);
  const view = viewer(id, result?.view ?? 0, result?.objects ?? []);
  const ballots = scene.views.map((one, number) =>
    el("button.ballot", { onclick: () => view.show({ view: number, turn: 0, tilt: 0, zoom: 1 }) },
      picture(viewOf(id, { view: number, size: 160 }), `View ${number + 1}`), el("small", {}, `${one.class} ${percent(one.probability)}`)));
  return [
    el("div.title", {}, el("h2", { id: "name" }, fileName(scene.path)), el("a.button", { href: likeThis(id) }, "More like this"),
      el("button", { onclick: () => $("#detail").close(), "aria-label": "Close" }, "✕")),
    el("div.columns", {},
      el("div", {}, view.element, section("Each view's vote", el("div.ballots", {}, ballots)), pathOf(result?.paths ?? [scene.path])),
      el("div", {}, result && score(result), objects(scene, result && found, result?.objects ?? [], view), correction(scene, saved), graph(scene))),
  ];
}
