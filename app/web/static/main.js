// The address bar holds all the state. Every control changes it, and the page follows.

import { detail } from "./detail.js";
import { $, address, ask, changed, el, go, viewOf } from "./parts.js";
import { FILTERS, libraryPage, searchPage } from "./results.js";
import { pad } from "./sketch.js";
import { treePage } from "./tree.js";

const PAGES = new Map([["search", searchPage], ["library", libraryPage], ["tree", treePage]]);
const NO_PICTURE = { picture: null, scene: null, sketch: null };
const FRESH = { page: null, open: null, skip: null, top: null, node: null };
const MAX_UPLOAD = 64e6;
const dialog = $("#detail");
const showDrawing = pad($("#pad canvas"), drawn);
let library, shown = {}, latest = 0;

function say(text = "", failed = false) {
  $("#status").textContent = text;
  $("#status").classList.toggle("failed", failed);
}

const searchFor = (changes, options) => go(changed({ ...FRESH, text: $("#text").value.trim(), ...changes }), options);

function drawn(sketch) {
  searchFor({ ...NO_PICTURE, sketch }, { replace: address().has("sketch") });
}

async function upload(file) {
  if (!file) return;
  if (file.size > MAX_UPLOAD) return say(`An upload may have at most ${MAX_UPLOAD / 1e6} MB.`, true);
  say("Reading the picture…");
  await ask("pictures", { method: "POST", body: file }).then(
    ({ id }) => searchFor({ ...NO_PICTURE, picture: id }), (error) => say(error.message, true));
}

async function loadLibrary() {
  library = await ask("library");
  $("#places").replaceChildren(...library.places.map((value) => el("option", { value })));
  for (const select of document.querySelectorAll("[data-filter]")) {
    const kind = select.dataset.filter, title = { class: "Class", with: "With", without: "Without" }[kind];
    const words = kind === "class" ? library.classes.toSorted() : library.objects;
    select.replaceChildren(el("option", { value: "" }, `${title}…`), ...words.map((word) => el("option", {}, word)));
    select.onchange = () => {
      go(changed({ skip: null, [kind]: [...new Set([...address().getAll(kind), select.value])] }));
      select.value = "";
    };
  }
}

function showControls(asked, page) {
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.page === page ? "page" : null;
  $("#box").hidden = page !== "search";
  $("#filters").hidden = page === "tree";
  $("#text").value = asked.get("text") ?? "";
  const [upload, scene] = ["picture", "scene"].map((key) => encodeURIComponent(asked.get(key) ?? ""));
  const source = upload ? `api/pictures/${upload}` : scene && viewOf(scene, { size: 160 });
  $("#given").replaceChildren(source && el("a", { href: changed(NO_PICTURE), "aria-label": "Remove the picture" }, el("img", { src: source, alt: "" }), "✕"));
  if (asked.has("sketch") || source || page !== "search") setPad(asked.has("sketch"));
  showDrawing(asked.get("sketch") ?? "");
  $("#chosen").replaceChildren(...FILTERS.flatMap((kind) => asked.getAll(kind).map((word) =>
    el("a.chip", { href: changed({ skip: null, [kind]: asked.getAll(kind).filter((other) => other !== word) }), title: "Remove this filter" }, `${kind} ${word} ✕`))));
  document.title = [asked.get("text"), "sceneseek"].filter(Boolean).join(" – ");
}

function setPad(open) {
  $("#pad").hidden = !open;
  $("#draw").ariaExpanded = open;
}

async function follow() {
  const turn = ++latest, asked = address(), key = changed({ open: null });
  const page = PAGES.has(asked.get("page")) ? asked.get("page") : "search";
  try {
    if (!library) await loadLibrary();
    if (key !== shown.key) {
      showControls(asked, page);
      $("#content").ariaBusy = true;
      const made = await PAGES.get(page)(library);
      if (turn !== latest) return; // a newer query has overtaken this one
      const focused = document.activeElement.id;
      shown = { key, ...made };
      $("#content").replaceChildren(...[made.content].flat());
      document.getElementById(focused)?.focus();
      say(made.status);
    }
    const parts = asked.has("open") && (await detail(asked.get("open"), shown.found, corrected));
    if (turn !== latest) return;
    if (parts) dialog.replaceChildren(...parts);
    if (parts && !dialog.open) dialog.showModal();
    if (!parts) dialog.close();
  } catch (error) {
    if (turn !== latest) return;
    shown = {};
    $("#content").replaceChildren();
    say(error.message, true);
  }
  $("#content").ariaBusy = false;
}

function corrected() {
  [library, shown] = [null, {}];
  follow();
}

$("#box").onsubmit = (event) => (event.preventDefault(), searchFor({}));
$("#choose").onclick = () => $("#file").click();
$("#file").onchange = (event) => upload(event.target.files[0]).finally(() => (event.target.value = ""));
$("#draw").onclick = () => {
  setPad($("#pad").hidden);
  if ($("#pad").hidden && address().has("sketch")) drawn(null);
};
$("#undo").onclick = () => drawn((address().get("sketch") ?? "").split(".").slice(0, -1).join("."));
$("#clear").onclick = () => drawn(null);
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.onclose = () => {
  const open = address().get("open");
  if (open) go(changed({ open: null }), { replace: true });
  document.getElementById(`card ${open}`)?.focus();
};
addEventListener("popstate", follow);
addEventListener("paste", (event) => upload(event.clipboardData.files[0]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => (event.preventDefault(), upload(event.dataTransfer.files[0])));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  $("#text").focus();
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
});
follow();
