// Every page works without this. It swaps a page in place, to keep the reader's focus and scroll.

const byId = (id) => document.getElementById(id);
const isHome = (url) => url.origin + url.pathname === byId("search").action;
let shown = location.pathname + location.search;
let pending;

async function show(url, { remember = true, keepOptions = false } = {}) {
  pending?.abort();
  const request = (pending = new AbortController());
  document.body.classList.add("busy");
  let reply, next;
  try {
    reply = await fetch(url, { signal: request.signal });
    next = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    // A newer request took over, or the browser is left to explain the failure below.
  }
  if (request.signal.aborted) return;
  document.body.classList.remove("busy");
  if (!next?.getElementById("page")) return location.assign(url);
  if (remember && reply.url !== location.href) history.pushState(null, "", reply.url);
  shown = location.pathname + location.search;
  swap(next, { keepOptions, toTop: remember });
}

function swap(next, { keepOptions, toTop }) {
  const focused = document.activeElement.id;
  const scrolled = [...document.querySelectorAll(".scroll")].map((box) => [box.id, box.scrollTop]);
  const facets = [...document.querySelectorAll(".facets details")];
  byId("page").replaceWith(next.getElementById("page"));
  document.title = next.title;
  byId("options").open = keepOptions;
  for (const [id, top] of scrolled) byId(id)?.scrollTo(0, top);
  for (const { id, open } of facets) byId(id)?.toggleAttribute("open", open);

  const heading = document.querySelector("h1");
  const target = byId(focused) ?? heading;
  target.focus({ preventScroll: true });
  if (target === byId("q")) target.selectionStart = target.value.length;
  if (toTop && heading.getBoundingClientRect().top < 0) byId("main").scrollIntoView();
  byId("status").textContent = document.querySelector(".heading")?.innerText ?? heading.innerText;
}

function addressOf(form) {
  const url = new URL(form.action);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  return url;
}

document.addEventListener("click", (event) => {
  if (!event.target.closest("#options")) byId("options").open = false;
  const href = event.target.closest("a")?.getAttribute("href");
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!href || href.startsWith("#") || modified) return;
  const url = new URL(href, location);
  if (!isHome(url) || !isHome(location)) return;
  event.preventDefault();
  show(url);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const url = addressOf(event.target);
  if (matchMedia("(pointer: coarse)").matches) byId("q").blur(); // puts the keyboard away
  if (isHome(location)) show(url);
  else location.assign(url);
});

// Another algorithm has other options, which the server renders.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-picker]")) show(addressOf(target.form), { keepOptions: true });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input:not([type=checkbox]), select")) {
    event.preventDefault();
    byId("q").focus();
    byId("q").select();
  } else if (event.key === "Escape" && byId("options").open) {
    byId("options").open = false;
    byId("options").querySelector("summary").focus();
  }
});

addEventListener("popstate", () => {
  if (location.pathname + location.search !== shown) show(location.href, { remember: false });
});
