// On the "Every case" page, lets the reader pick a situation and a move, and read what happens.
import { all, make } from "./dom.js";
import { pageState, savePageState } from "./place.js";

/** Splitting a text by this puts its numbers at the odd positions. */
const NUMBER = /((?:(?<![\p{L}\d])-)?\d+(?:,\d{3})*(?:\.\d+)?)/u;

/**
 * @typedef {object} Cases
 * @property {string[]} columns the topics of the facts that make a situation
 * @property {string[][]} values the texts of each column, and then those of the moves
 * @property {string[]} effects
 * @property {number[][]} cases for each, a position in each list of `values`, and then some in `effects`
 */

/**
 * Orders texts as a person would: by their words, and then by the size of their numbers.
 * @param {string} first
 * @param {string} second
 */
function compareNaturally(first, second) {
  const firstPieces = first.split(NUMBER);
  const secondPieces = second.split(NUMBER);
  for (const [index, piece] of firstPieces.slice(0, secondPieces.length).entries()) {
    const other = secondPieces[index];
    const isNumber = index % 2 === 1;
    const order = isNumber ? numberIn(piece) - numberIn(other) : piece.localeCompare(other);
    if (order !== 0) return order;
  }
  return firstPieces.length - secondPieces.length;
}

/** @param {string} digits */
function numberIn(digits) {
  return Number(digits.replaceAll(",", ""));
}

/** One list of a picker. A `<select>` cannot wrap its text, so it lies unseen over a copy that can. */
class ChoiceList {
  /** The text that is chosen. */
  value = "";

  /**
   * @param {string} id
   * @param {string} name
   * @param {string[]} texts
   */
  constructor(id, name, texts) {
    this.name = name;
    this.texts = texts;
    // Left to itself, a browser puts old choices back after Back, and tells nobody.
    this.select = make("select", { id, autocomplete: "off" });
    this.shown = make("span", { ariaHidden: "true" });
    const box = make("div", { className: "chosen" }, this.select, this.shown);
    this.element = make("div", {}, make("label", { htmlFor: id }, name), box);
  }

  /**
   * Offers these of its texts, and keeps its choice if that is among them.
   * @param {Set<number>} positions
   */
  offer(positions) {
    const offered = Array.from(positions, (position) => this.texts[position]).sort(compareNaturally);
    if (!offered.includes(this.value)) this.value = offered[0];

    this.select.replaceChildren(...offered.map((text) => new Option(text, text)));
    this.select.value = this.value;
    this.shown.textContent = this.value;
  }
}

class Picker {
  changes = make("div", { className: "note" });
  answer = make("ul");

  /** @param {HTMLElement} section */
  constructor(section) {
    const [source] = all(section, "script");
    this.id = section.id;
    /** @type {Cases} */
    this.table = JSON.parse(source.textContent ?? "");

    const names = [...this.table.columns, "the move"];
    this.lists = names.map((name, column) => new ChoiceList(`${this.id}.${column}`, name, this.table.values[column]));
    const status = make("div", { role: "status" }, this.changes, make("b", {}, "What happens"), this.answer);
    source.after(make("div", { className: "picker" }, ...this.lists.map((list) => list.element), status));

    for (const list of this.lists) list.select.onchange = () => this.choose(list);
    addEventListener("pageshow", () => this.restore());
    this.restore();
  }

  /** Brings back the choices with which the reader left this page. */
  restore() {
    const saved = pageState().cases?.[this.id] ?? [];
    for (const [column, list] of this.lists.entries()) list.value = saved[column] ?? list.value;
    this.showCase();
  }

  /** @param {ChoiceList} changed */
  choose(changed) {
    changed.value = changed.select.value;
    const wanted = this.values();
    this.showCase();

    for (const [column, list] of this.lists.entries()) {
      if (list.value === wanted[column]) continue;
      list.element.className = "replaced";
      const words = `“${wanted[column]}” was not tried here, so ${list.name} is now “${list.value}”.`;
      this.changes.append(make("p", {}, words));
    }
    savePageState({ cases: { ...pageState().cases, [this.id]: this.values() } });
  }

  values() {
    return this.lists.map((list) => list.value);
  }

  /** Each list offers only what was tried with the choices before it. */
  showCase() {
    let fitting = this.table.cases;
    for (const [column, list] of this.lists.entries()) {
      list.offer(new Set(fitting.map((cells) => cells[column])));
      list.element.className = "";
      fitting = fitting.filter((cells) => list.texts[cells[column]] === list.value);
    }

    const effects = fitting[0].slice(this.lists.length).map((position) => this.table.effects[position]);
    this.answer.replaceChildren(...effects.map((effect) => make("li", {}, effect)));
    this.changes.replaceChildren();
  }
}

// The single file has this script once for each book, so a section may have its picker already.
for (const section of all(document, ".cases:not(:has(.picker))")) {
  new Picker(section);
  for (const table of all(section, "details")) table.removeAttribute("open");
}
