// The search box and its filters.
import { all, make } from "./dom.js";
import { fold, ranker } from "./rank.js";

const PAGE_OF_HITS = 40;
const LONGEST_SNIPPET = 160;

/** @returns {Promise<import("./rank.js").Index>} */
async function loadIndex() {
  if (!Reflect.has(self, "rulebookIndex")) {
    const src = document.body.dataset.root + "_rulebook/search.js";
    await new Promise((onload) => document.head.append(make("script", { src, onload })));
  }
  return Reflect.get(self, "rulebookIndex");
}

/**
 * @param {string} text
 * @param {RegExp} pattern matches the words of the query, in one group
 * @returns {(Node | string)[]} the text from near its first match, with the words marked
 */
function marked(text, pattern) {
  const start = text.length > LONGEST_SNIPPET ? Math.max(0, text.search(pattern) - 50) : 0;
  let part = text.slice(start, start + LONGEST_SNIPPET);
  if (start) part = part.replace(/^(\S{0,20} )?/, "…");
  if (text.length > start + LONGEST_SNIPPET) part = part.replace(/( \S{0,20})?$/, "…");
  return part.split(pattern).map((piece, nth) => (nth % 2 ? make("mark", {}, piece) : piece));
}

/** @param {HTMLElement} form */
export function setUpSearch(form) {
  const [input, tag, result] = /** @type {HTMLInputElement[]} */ (all(form, "input, select"));
  const [panel, status, list] = all(form, ".results, [role=status], ol");
  /** @type {Promise<{strings: string[], rank: ReturnType<typeof ranker>}> | undefined} */
  let loading;
  const ready = () =>
    (loading ??= loadIndex().then((index) => {
      const tags = new Set(index.entries.flatMap((entry) => entry[5].map((id) => index.strings[id])));
      const sorted = [...tags].sort(new Intl.Collator("en", { numeric: true }).compare);
      tag.append(...sorted.map((name) => make("option", {}, name)));
      return { strings: index.strings, rank: ranker(index) };
    }));

  async function show(most = PAGE_OF_HITS) {
    const { strings, rank } = await ready();
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    const literals = input.value.match(/\S+/g)?.map((word) => word.replace(/\W/g, "\\$&"));
    const pattern = new RegExp(`(${literals?.join("|") ?? "(?!)"})`, "i");
    panel.hidden = !(words.length || tag.value || result.value);
    const hits = panel.hidden ? [] : rank(words, tag.value, result.value);
    status.textContent = hits.length ? `${hits.length} found` : "Nothing found. Try fewer words, or clear the filters.";
    const rows = hits.slice(0, most).map(({ entry: [kind, title, href, place, state], snippet }) => {
      const link = make("a", { href: document.body.dataset.root + href }, make("b", {}, ...marked(title, pattern)));
      if (state) link.append(make("span", { className: "status " + state }, state));
      link.append(make("small", {}, kind === "Book" ? kind : `${kind} in ${strings[place]}`), make("small", {}, ...marked(snippet, pattern)));
      return make("li", {}, link);
    });
    const more = () => show(most * 4).then(() => all(list, "a")[most]?.focus());
    if (hits.length > most) rows.push(make("li", {}, make("button", { type: "button", onclick: more }, "Show more")));
    list.replaceChildren(...rows);
  }

  form.hidden = false;
  form.addEventListener("pointerenter", ready);
  form.addEventListener("focusin", ready);
  form.oninput = input.onclick = () => show();
  form.onsubmit = (event) => {
    event.preventDefault();
    show().then(() => all(list, "a")[0]?.click());
  };
  form.onkeydown = (event) => {
    const stops = [input, ...all(list, "a, button")];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      event.preventDefault();
      input.focus();
      panel.hidden = true;
    } else if (step && at >= 0) {
      event.preventDefault();
      stops[at + step]?.focus();
    }
  };
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.isConnected && (!form.contains(target) || target.closest("a"))) panel.hidden = true;
  });
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Node && !form.contains(target)) panel.hidden = true;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input) {
      event.preventDefault();
      input.focus();
    }
  });
}
