// Adds search, the animated version and copying to pages that are complete without them.
import { all, make, target } from "./dom.js";
import { addPlayer } from "./player.js";
import { setUpSearch } from "./search.js";

/** @type {Map<Element, ReturnType<typeof addPlayer>>} */
const players = new Map();

/**
 * @param {string | null} choice
 * @returns {string | null} the version last chosen, where the browser lets a page remember
 */
function remembered(choice) {
  try {
    if (choice) localStorage.setItem("rulebook-view", choice);
    return localStorage.getItem("rulebook-view");
  } catch {
    return choice;
  }
}

let version = remembered(new URLSearchParams(location.search).get("view"));

function showVersion() {
  const isAnimated = version === "animated";
  const page = target()?.closest(".page") ?? all(document, ".page")[0];
  document.title = page.getAttribute("data-title") ?? document.title;
  document.body.classList.toggle("animated", isAnimated);
  for (const choices of all(page, ".versions")) {
    choices.hidden = !page.querySelector(".board");
    for (const button of choices.querySelectorAll("button")) {
      button.ariaPressed = String((button.value === "animated") === isAnimated);
      button.onclick = () => {
        remembered((version = button.value));
        history.replaceState(null, "", location.pathname + location.hash);
        showVersion();
      };
    }
  }
  for (const scenario of isAnimated ? all(page, "article") : []) {
    if (!players.has(scenario)) players.set(scenario, addPlayer(scenario));
  }
}

function followAddress() {
  showVersion();
  const place = target();
  const scenario = place?.closest("article");
  if (place && scenario && place !== scenario && version === "animated") {
    const player = players.get(scenario)?.(place);
    player?.scrollIntoView({ block: "center" });
    player?.focus({ preventScroll: true });
  }
}

/** @param {Event} event */
function offerCopy({ target: details }) {
  if (!(details instanceof HTMLElement) || !details.matches(".gherkin:not(:has(button))")) return;
  const [code] = all(details, "pre");
  const button = make("button", { type: "button", ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl+C";
    }
  };
  details.append(button);
}

all(document, "form").forEach(setUpSearch);
addEventListener("hashchange", followAddress);
addEventListener("toggle", offerCopy, true);
// Until the page has loaded, the browser keeps scrolling to the address in its own way.
addEventListener("load", followAddress);
showVersion();
