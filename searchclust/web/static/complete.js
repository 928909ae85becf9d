// Offers completions under the search box. It stays out of the way while an input method is at work.

const PAUSE = 80; // milliseconds without a key before the server is asked
const box = () => document.getElementById("q");
const list = () => document.getElementById("completions");
let timer, pending;

function close() {
  clearTimeout(timer);
  pending?.abort();
  list().hidden = true;
  list().replaceChildren();
  box().removeAttribute("aria-activedescendant");
}

function askSoon() {
  clearTimeout(timer);
  pending?.abort();
  if (box().value.trim()) timer = setTimeout(ask, PAUSE);
  else close();
}

async function ask() {
  const request = (pending = new AbortController());
  const url = new URL("api/complete", box().form.action);
  url.search = new URLSearchParams({ q: box().value });
  let completions = [];
  try {
    ({ completions = [] } = await (await fetch(url, { signal: request.signal })).json());
  } catch {
    // A newer key took over, or the server is away. Searching needs no completions.
  }
  if (request.signal.aborted || document.activeElement !== box()) return;
  close();
  list().append(...completions.map(optionFor));
  list().hidden = !completions.length;
}

function optionFor({ text, kind, query }, number) {
  const option = Object.assign(document.createElement("li"), { id: `completion-${number}` });
  option.setAttribute("role", "option");
  option.dataset.query = query;
  option.append(
    Object.assign(document.createElement("span"), { textContent: text, dir: "auto" }),
    Object.assign(document.createElement("small"), { textContent: list().dataset[kind] }),
  );
  return option;
}

function choose(option) {
  box().value = option.dataset.query;
  box().form.requestSubmit();
}

// The box itself is the stop between the last option and the first.
function move(step) {
  const stops = [...list().children, null];
  const current = list().querySelector("[aria-selected]");
  const next = stops.at((stops.indexOf(current) + step) % stops.length);
  current?.removeAttribute("aria-selected");
  next?.setAttribute("aria-selected", "true");
  if (next) box().setAttribute("aria-activedescendant", next.id);
  else box().removeAttribute("aria-activedescendant");
}

function onBox(type, handler) {
  document.addEventListener(type, (event) => event.target === box() && handler(event));
}

onBox("input", (event) => event.isComposing || askSoon());
onBox("compositionstart", close);
onBox("compositionend", askSoon);
onBox("focusout", close);
document.addEventListener("submit", close);

onBox("keydown", (event) => {
  // Safari ends a composition before its last key arrives, and gives that key the code 229.
  if (event.isComposing || event.keyCode === 229 || list().hidden) return;
  const selected = list().querySelector("[aria-selected]");
  if (event.key === "ArrowDown") move(1);
  else if (event.key === "ArrowUp") move(-1);
  else if (event.key === "Escape") close();
  else if (event.key === "Enter" && selected) choose(selected);
  else return;
  event.preventDefault();
});

// A click would come too late, since the box loses the focus first.
document.addEventListener("mousedown", (event) => {
  const option = event.target.closest("#completions li");
  if (!option) return;
  event.preventDefault();
  choose(option);
});
