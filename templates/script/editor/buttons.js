// Under `rulebook serve`: puts "Try a variation" on each scenario, and "Add a scenario" on each feature.
import { all, make } from "../dom.js";
import { openEditor } from "./dialog.js";
import { stored } from "./server.js";

/**
 * @param {HTMLElement} place
 * @param {string} label
 * @param {import("./server.js").Subject} subject
 */
function addButton(place, label, subject) {
  const button = make("button", { type: "button", className: "edit" }, label);
  button.onclick = async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    all(place, ".alert").forEach((old) => old.remove());
    await openEditor(subject).catch((error) => place.append(make("span", { className: "alert", role: "alert" }, error.message)));
    button.ariaDisabled = null;
  };
  place.append(button);
}

// In another site's frame, a click could be got by a trick.
for (const feature of self === top ? all(document, "[data-source]") : []) {
  const file = feature.dataset.source ?? "";
  addButton(all(feature, ":scope > .facts")[0], "Add a scenario", { file, scenario: "" });
  for (const scenario of all(feature, "article")) {
    addButton(all(scenario, ".facts")[0], "Try a variation", { file, scenario: scenario.id.replace(/^(.*\/)?s-/, "") });
  }
  // A reload brings the editor back, even if its scenario has another title by now.
  const open = stored("sessionStorage", "open");
  if (open?.file === file) openEditor(open).catch(() => stored("sessionStorage", "open", null));
}
