// On the "Every case" page: pick a situation and a move, and read what happens.
import { all, make } from "./dom.js";

/**
 * Each case lists the number of a value for each column and for the move, and then those of its effects.
 * @typedef {{ columns: string[], values: string[][], effects: string[], cases: number[][] }} Cases
 */

/** @param {HTMLElement} section */
function addPicker(section) {
  const [source] = all(section, "script");
  /** @type {Cases} */
  const { columns, values, effects, cases } = JSON.parse(source.textContent ?? "");
  const selects = values.map(() => make("select"));
  const answer = make("ul");
  const labels = [...columns, "the move"].map((name, column) => make("label", {}, name, selects[column]));
  source.after(make("div", { className: "picker" }, ...labels, make("div", { role: "status" }, make("b", {}, "What happens"), answer)));

  // Each list offers only what can go with the choices before it, and keeps its choice if it can.
  const update = () => {
    let fitting = cases;
    selects.forEach((select, column) => {
      const offered = [...new Set(fitting.map((cells) => cells[column]))];
      const chosen = offered.find((value) => String(value) === select.value) ?? offered[0];
      select.replaceChildren(...offered.map((value) => new Option(values[column][value], String(value), false, value === chosen)));
      fitting = fitting.filter((cells) => cells[column] === chosen);
    });
    const changes = fitting[0].slice(selects.length).map((effect) => effects[effect]);
    answer.replaceChildren(...(changes.length > 0 ? changes : ["nothing changes"]).map((fact) => make("li", {}, fact)));
  };
  section.addEventListener("change", update);
  update();
  all(section, "details").forEach((details) => details.removeAttribute("open"));
}

all(document, ".cases:not(:has(.picker))").forEach(addPicker);
