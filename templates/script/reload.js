// Under `rulebook serve`: reloads the page, where it stands, after each build.

const shown = document.currentScript?.dataset.build;
const key = "rulebook-scroll:" + location.pathname;
const isErrorPage = !document.querySelector("header");

// An error page in between would make the browser forget the position, so it is kept here until it is restored.
addEventListener("pageshow", () => {
  const top = sessionStorage.getItem(key);
  if (top && !isErrorPage) {
    scrollTo(0, Number(top));
    sessionStorage.removeItem(key);
  }
  listen();
});
addEventListener("beforeunload", () => (history.scrollRestoration = sessionStorage.getItem(key) ? "manual" : "auto"));

/** @type {EventSource | undefined} */
let builds;

// Browsers allow few connections to one server, so only a visible tab holds one.
function listen() {
  builds?.close();
  if (document.hidden) return;
  builds = new EventSource("/_rulebook/builds");
  builds.onmessage = ({ data }) => {
    // An open editor puts the reload off.
    if (data === shown || !dispatchEvent(new Event("rulebook-built", { cancelable: true }))) return;
    if (!isErrorPage) sessionStorage.setItem(key, String(scrollY));
    location.reload();
  };
}

document.addEventListener("visibilitychange", listen);
