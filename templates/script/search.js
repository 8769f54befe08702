// The search box and its filters.
import { all, around, make, makeButton } from "./dom.js";
import { hitRow } from "./hit.js";
import { pageState, savePageState } from "./place.js";
import { Ranker } from "./rank.js";

const FIRST_HITS_SHOWN = 40;
const NOTHING_FOUND = "Nothing found. Try other words, or clear the filters.";
const NO_INDEX =
  "The search index, _rulebook/search.js, could not be loaded. Reload the page, or build the site again.";

/** @returns {Promise<import("./entries.js").Index>} */
async function loadIndex() {
  if (!Reflect.has(self, "rulebookIndex")) {
    const src = document.body.dataset.root + "_rulebook/search.js";
    await new Promise((onload, onerror) => document.head.append(make("script", { src, onload, onerror })));
  }
  return Reflect.get(self, "rulebookIndex");
}

export class SearchBox {
  /** @param {HTMLElement} form */
  constructor(form) {
    this.form = form;
    const [input, tag, result] = /** @type {HTMLInputElement[]} */ (all(form, "input, select"));
    this.input = input;
    this.tag = tag;
    this.result = result;
    this.panel = all(form, ".results")[0];
    this.status = all(form, "[role=status]")[0];
    this.list = all(form, "ol")[0];
    /** @type {ReturnType<SearchBox["load"]> | undefined} */
    this.loading = undefined;
    /** The reader may ask for all the books, though the query names one. */
    this.isEverywhere = false;
  }

  listen() {
    const { form } = this;
    form.hidden = false;
    // The index may be large, so it is loaded only when the reader comes near the box.
    form.addEventListener("pointerenter", () => this.ready());
    form.addEventListener("focusin", () => this.ready());
    form.oninput = () => this.showAfresh();
    form.onsubmit = (event) => this.openFirstHit(event);
    form.onkeydown = (event) => this.handleKey(event);
    this.input.onclick = () => this.show();

    addEventListener("pageshow", () => this.restore());
    addEventListener("popstate", () => this.restore());
    addEventListener("keydown", (event) => this.focusOnSlash(event));
    addEventListener("focusin", (event) => this.closeIfOutside(event));
    addEventListener("click", (event) => this.closeIfOutside(event));
    this.list.onclick = (event) => {
      if (around(event, "a")) this.leave();
    };
  }

  async load() {
    const ranker = new Ranker(await loadIndex());
    const tags = ranker.tagIds.map((id) => ranker.strings[id]);
    tags.sort(new Intl.Collator("en", { numeric: true }).compare);
    for (const name of tags) this.tag.append(new Option(name));
    return ranker;
  }

  /** If the index cannot be loaded, this gives nothing, and the next call tries again. */
  async ready() {
    try {
      this.loading ??= this.load();
      return await this.loading;
    } catch {
      this.loading = undefined;
      return undefined;
    }
  }

  async show(count = FIRST_HITS_SHOWN) {
    const ranker = await this.ready();
    const request = this.request();
    this.panel.hidden = !request.query.trim() && !request.tag && !request.result;
    if (!ranker) {
      this.status.textContent = NO_INDEX;
      return;
    }

    const { hits, terms, books } = ranker.search(request);
    this.status.textContent = hits.length > 0 ? `${hits.length} found` : NOTHING_FOUND;
    if (books.length > 0) {
      const where = books.length > 2 ? `${books.length} books` : books.join(" and ");
      this.status.append(` (the question names ${where}) `, makeButton("Search all books", () => this.showEverywhere()));
    }

    const shown = this.panel.hidden ? [] : hits.slice(0, count);
    this.list.replaceChildren(...shown.map((hit) => hitRow(hit, ranker, terms)));
    if (hits.length > count) {
      this.list.append(make("li", {}, makeButton("Show more", () => this.showMore(count))));
    }
  }

  showAfresh() {
    this.isEverywhere = false;
    this.show();
  }

  showEverywhere() {
    this.isEverywhere = true;
    this.input.focus();
    this.show();
  }

  /** @param {number} shown */
  async showMore(shown) {
    await this.show(shown * 4);
    all(this.list, "a")[shown]?.focus();
  }

  request() {
    const { input, tag, result, isEverywhere } = this;
    return { query: input.value, tag: tag.value, result: result.value, isEverywhere };
  }

  /** The search is kept with the page that is left, so that Back brings its hits again. */
  leave() {
    savePageState({ search: this.request() });
    this.panel.hidden = true;
  }

  async restore() {
    const { search } = pageState();
    if (!search) return;
    this.input.value = search.query;
    this.isEverywhere = search.isEverywhere;

    // The list of tags comes with the index.
    await this.ready();
    this.tag.value = search.tag;
    this.result.value = search.result;
    this.show();
  }

  /** @param {Event} event */
  async openFirstHit(event) {
    event.preventDefault();
    await this.show();
    this.list.querySelector("a")?.click();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const stops = [this.input, ...all(this.list, "a, button")];
    const position = stops.findIndex((stop) => stop === event.target);

    if (event.key === "Escape") {
      this.input.focus();
      this.panel.hidden = true;
      savePageState({ search: undefined });
    } else if (event.key === "ArrowDown" && position >= 0) {
      stops[position + 1]?.focus();
    } else if (event.key === "ArrowUp" && position >= 0) {
      stops[position - 1]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  focusOnSlash(event) {
    const isTyping = around(event, "[type=search], [type=text], textarea");
    if (event.key !== "/" || isTyping) return;
    event.preventDefault();
    this.input.focus();
  }

  /** @param {Event} event */
  closeIfOutside(event) {
    if (!event.composedPath().includes(this.form)) this.panel.hidden = true;
  }
}
