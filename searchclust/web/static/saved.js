// Every edit is a form that works without this. It adds dragging and keys, and keeps the place.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const boxes = () => all("#ticked [name=ids]");
const ticked = () => boxes().filter((box) => box.checked).map((box) => box.value);
const boxAt = (element) => element.closest(".editable")?.querySelector("[name=ids]");
const folderOf = (link) => new URL(link.href).searchParams.get("folder");
const PLACE = "searchclust-place";
let dragged; // { ids } or { folder }
let lastHit = -1; // the position of the hit that was last worked on
let isSending = false;

function addFields(form, fields) {
  for (const earlier of form.querySelectorAll("[data-added]")) earlier.remove();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      const field = Object.assign(document.createElement("input"), { type: "hidden", name, value });
      field.dataset.added = "";
      form.append(field);
    }
  }
}

// The edit that a drop on this element would make, if any.
function editFor(target) {
  const link = target.closest?.("#folders a[id]");
  if (!link || !dragged) return null;
  const folder = folderOf(link);
  if (dragged.ids) {
    if (link.id === "t-excluded") return { action: "exclude", ids: dragged.ids };
    return folder && { action: "move", ids: dragged.ids, folder };
  }
  const isParent = link.id === "t-all" || (folder && !folder.endsWith("other"));
  if (!isParent || folder === dragged.folder) return null;
  return { action: "nest", folder: dragged.folder, parent: folder ?? "" };
}

function highlight(link) {
  for (const earlier of all(".drop")) earlier.classList.remove("drop");
  link?.classList.add("drop");
}

document.addEventListener("dragstart", (event) => {
  const box = event.target.closest && boxAt(event.target);
  const link = event.target.closest?.(".tree a[id]");
  if (box) {
    dragged = { ids: box.checked ? ticked() : [box.value] };
    lastHit = boxes().indexOf(box);
    event.dataTransfer.setData("text/plain", dragged.ids.join("\n"));
  } else if (link && !folderOf(link).endsWith("other")) {
    dragged = { folder: folderOf(link) };
  }
});

for (const kind of ["dragenter", "dragover"]) {
  document.addEventListener(kind, (event) => {
    const link = editFor(event.target) ? event.target.closest("a") : null;
    highlight(link);
    if (link) event.preventDefault();
  });
}

document.addEventListener("drop", (event) => {
  const edit = editFor(event.target);
  if (!edit) return;
  event.preventDefault();
  addFields(byId("dragged"), edit);
  byId("dragged").requestSubmit();
});

document.addEventListener("dragend", () => {
  dragged = undefined;
  highlight(null);
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") for (const box of boxes()) box.checked = target.checked;
});

document.addEventListener("focusin", ({ target }) => {
  if (boxAt(target)) lastHit = boxes().indexOf(boxAt(target));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.altKey) return;
  const menu = target.closest(".menu[open]");
  const box = boxAt(target);
  if (key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (key === "Enter" && target.id === "target") {
    byId("move").click();
  } else if (key === "Enter" && target === box) {
    box.click(); // else it would send the form
  } else if (target.matches("input:not([type=checkbox]), select, textarea")) {
    return;
  } else if (event.ctrlKey || event.metaKey) {
    if (key !== "z") return;
    byId("undo")?.click();
  } else if (key === "j" || key === "k") {
    const next = box ? boxes().indexOf(box) + (key === "j" ? 1 : -1) : Math.max(lastHit, 0);
    boxes()[next]?.focus();
  } else if (key === "x" && box) {
    box.click();
  } else if ((key === "m" || key === "Delete") && (box || ticked().length)) {
    if (!ticked().length) box.checked = true;
    key === "m" ? byId("target").focus() : byId("exclude").click();
  } else {
    return;
  }
  event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  // A second press would send the same edit again, such as a second folder of one name.
  if (isSending) return event.preventDefault();
  isSending = true;
  document.body.classList.add("busy");
  if (form.id === "add") addFields(form, { ids: ticked() });
  const isOfHits = form.id === "ticked" || Boolean(dragged?.ids);
  const place = {
    hit: isOfHits ? lastHit - boxes().slice(0, Math.max(lastHit, 0)).filter((b) => b.checked).length : -1,
    button: event.submitter?.id,
    top: isOfHits || form.id === "dragged" ? scrollY : 0,
    target: byId("target")?.value,
    open: all(".tree details[open]").map((each) => each.parentNode.querySelector("a").href),
  };
  sessionStorage.setItem(PLACE, JSON.stringify(place));
  if (form.id === "import") {
    event.preventDefault();
    form.elements.file.value = await byId("chosen-file").files[0].text();
    form.submit();
  }
});

// Going back may bring up the page as it was while it waited for an answer.
addEventListener("pageshow", () => {
  isSending = false;
  document.body.classList.remove("busy");
});

function returnToPlace() {
  const place = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  if (!place) return;
  for (const details of all(".tree details")) {
    details.open ||= place.open.includes(details.parentNode.querySelector("a").href);
  }
  if (all("#target option").some(({ value }) => value === place.target)) {
    byId("target").value = place.target;
  }
  const alert = document.querySelector("[role=alert]");
  const hit = place.hit >= 0 && (boxes()[place.hit] ?? boxes().at(-1));
  const button = byId(place.button)?.disabled === false && byId(place.button);
  (hit || button || document.querySelector("h1")).focus({ preventScroll: true });
  if (!alert) scrollTo(0, place.top);
  byId("status").textContent = (alert ?? byId("done"))?.textContent ?? "";
}

returnToPlace();
