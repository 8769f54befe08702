// Under `rulebook serve`, reloads the page where it stands after each build.

const shownBuild = document.currentScript?.dataset.build;
const isErrorPage = !document.querySelector("header");
/** An error page in between would make the browser forget the position, so we keep it ourselves. */
const scrollKey = "rulebook-scroll:" + location.pathname;

/** @type {EventSource | undefined} */
let builds;

/** Browsers allow few connections to one server, so only a visible tab holds one. */
function listenForBuilds() {
  builds?.close();
  if (document.hidden) return;
  builds = new EventSource("/_rulebook/builds");
  builds.onmessage = reloadIfNewer;
}

/** @param {MessageEvent} message */
function reloadIfNewer(message) {
  if (message.data === shownBuild) return;

  // An open editor cancels this event, to put the reload off.
  const mayReload = dispatchEvent(new Event("rulebook-built", { cancelable: true }));
  if (!mayReload) return;

  if (!isErrorPage) sessionStorage.setItem(scrollKey, String(scrollY));
  location.reload();
}

function restoreScrollPosition() {
  const top = sessionStorage.getItem(scrollKey);
  if (!top || isErrorPage) return;
  scrollTo(0, Number(top));
  sessionStorage.removeItem(scrollKey);
}

function chooseWhoRestores() {
  history.scrollRestoration = sessionStorage.getItem(scrollKey) ? "manual" : "auto";
}

addEventListener("pageshow", restoreScrollPosition);
addEventListener("pageshow", listenForBuilds);
addEventListener("beforeunload", chooseWhoRestores);
document.addEventListener("visibilitychange", listenForBuilds);
