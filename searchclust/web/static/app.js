// Every page works without this. It swaps a page in place, to keep the reader's focus, scroll and ticks.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const isHome = (url) => url.origin + url.pathname === byId("search").action;
const narrow = matchMedia("(max-width: 72rem)"); // where the facets are a row of menus
let shown = location.pathname + location.search;
let pending;

async function show(url, { remember = true, keepOptions = false } = {}) {
  pending?.abort();
  const request = (pending = new AbortController());
  const typed = byId("q").value;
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
  const address = reply.url + new URL(url).hash;
  if (remember && address !== location.href) history.pushState(null, "", address);
  shown = location.pathname + location.search;
  swap(next, { keepOptions, toTop: remember, keepBox: byId("q").value !== typed });
}

function swap(next, { keepOptions, toTop, keepBox }) {
  const focused = document.activeElement.id;
  const scrolled = all(".scroll").map((box) => [box.id, box.scrollTop]);
  const facets = all(".facets details");
  const [ticked, tree] = [all("[name=pick]:checked"), byId("ticks")?.dataset.tree];

  if (keepBox) {
    // The reader is typing. Replacing the box would lose their text, and end an input method's word.
    const header = document.querySelector(".top");
    for (const part of ["#search [name=was]", "#options", ".extras"]) {
      header.querySelector(part).replaceWith(next.querySelector(part));
    }
    while (header.nextSibling) header.nextSibling.remove();
    header.after(...next.querySelectorAll(".top ~ *"));
  } else {
    byId("page").replaceWith(next.getElementById("page"));
  }
  document.title = next.title;
  byId("options").open ||= keepOptions;
  for (const [id, top] of scrolled) byId(id)?.scrollTo(0, top);
  for (const { id, open } of facets) byId(id)?.toggleAttribute("open", open);
  if (byId("ticks")?.dataset.tree === tree) ticked.forEach(tickAgain);

  const heading = document.querySelector("h1");
  const paged = focused === "pager" && byId("hits");
  const target = (paged || byId(focused)) ?? heading;
  target.focus({ preventScroll: true });
  if (target === byId("q") && !keepBox) target.selectionStart = target.value.length;
  if (toTop && heading.getBoundingClientRect().top < 0) byId("main").scrollIntoView();
  const summary = byId("match-count") ?? document.querySelector(".heading") ?? heading;
  byId("status").textContent = summary.innerText;
  arrive();
}

// A deep topic is sent only while it is near the open one. Meanwhile its tick is kept unseen.
function tickAgain(old) {
  const box = all("[name=pick]").find(({ value }) => value === old.value);
  if (box) box.checked = true;
  else byId("ticks").append(Object.assign(old, { hidden: true }));
}

// What is done for each new page, whether it was loaded or swapped in.
function arrive() {
  document.body.classList.add("scripted");
  document.querySelector("[aria-invalid]")?.focus();
  if (narrow.matches) for (const facet of all(".facets details")) facet.open = false;
  for (const open of all(".scroll [aria-current]")) {
    const box = open.closest(".scroll");
    const [row, frame] = [open.getBoundingClientRect(), box.getBoundingClientRect()];
    if (row.top < frame.top || row.bottom > frame.bottom) {
      box.scrollBy(0, row.top - frame.top - frame.height / 3);
    }
  }
  const match = byId("match");
  // A match near the top is left below the title, as is the start of the text.
  const asked = new URLSearchParams(location.search).get("at");
  const isFar = asked !== "0" && match?.getBoundingClientRect().top > 1.5 * innerHeight;
  if (isFar || location.hash === "#match") match?.scrollIntoView();
  if (document.querySelector("[data-waiting]")) setTimeout(lookAgain, 2000);
}

async function lookAgain() {
  const address = location.href;
  const reply = await fetch(address).catch(() => null);
  const next = new DOMParser().parseFromString((await reply?.text()) ?? "", "text/html");
  if (address !== location.href || !document.querySelector("[data-waiting]")) return;
  if (!next.getElementById("page") || next.querySelector("[data-waiting]")) {
    setTimeout(lookAgain, 2000);
  } else if (isHome(location)) {
    swap(next, { keepOptions: byId("options").open, keepBox: true });
  } else {
    location.reload();
  }
}

function addressOf(form) {
  const url = new URL(form.action);
  url.search = new URLSearchParams(new FormData(form));
  return url;
}

// Browsers offer the clipboard only over HTTPS and on localhost.
async function copy(button) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(button.dataset.copy);
  } else {
    const box = Object.assign(document.createElement("textarea"), { value: button.dataset.copy });
    button.after(box);
    box.select();
    document.execCommand("copy");
    box.remove();
  }
  const label = button.textContent;
  byId("status").textContent = button.textContent = button.dataset.done;
  if (label !== button.dataset.done) setTimeout(() => (button.textContent = label), 1500);
}

document.addEventListener("click", (event) => {
  if (!event.target.closest("#options")) byId("options").open = false;
  if (event.target.matches("[data-copy]")) return copy(event.target);
  const link = event.target.closest("a[href]:not([hreflang])");
  const href = link?.getAttribute("href");
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!href || href.startsWith("#") || modified) return;
  const url = new URL(href, location);
  if (!link.matches("[data-step]") && !(isHome(url) && isHome(location))) return;
  event.preventDefault();
  show(url);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "get" || !isHome(new URL(form.action)) || !isHome(location)) return;
  event.preventDefault();
  if (matchMedia("(pointer: coarse)").matches) byId("q").blur(); // puts the keyboard away
  show(addressOf(form));
});

// Another algorithm has other options, which the server renders.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-picker]") && isHome(location)) {
    show(addressOf(target.form), { keepOptions: true });
  }
});

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "/" && !event.target.matches("input:not([type=checkbox]), select, textarea")) {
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

arrive();
