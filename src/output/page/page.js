// Adds filtering and sorting to a page that is complete without them.
"use strict";

const form = document.querySelector(".filters");
const search = form.querySelector("input");
const selects = [...form.querySelectorAll("select")];
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** A table's rows by group, with what filtering and sorting need to know of each. */
function readTable(table) {
  const section = table.closest("section");
  const groups = [...table.tBodies].map((body) => {
    const heading = body.querySelector(".group");
    const rows = [...body.rows].filter((element) => element !== heading).map((element, place) => {
      const searched = element.querySelectorAll("td:not(.change, .has-filter), .prefix, .text, .refs");
      return { element, place, words: [heading, ...searched].map((part) => part?.textContent ?? "").join("\n") };
    });
    return { body, rows };
  });
  const counts = [...document.querySelectorAll(".count")].filter((count) => count.dataset.of === section.id);
  return { table, section, groups, counts, count: counts[0]?.textContent, rows: groups.flatMap((group) => group.rows) };
}

const tables = [...document.querySelectorAll("section table")].map(readTable);
const allRows = tables.flatMap((table) => table.rows);
const isShown = (row) => !row.element.hidden;
const countChanges = (rows) => new Set(rows.map((row) => row.element.dataset.change ?? row)).size;

/** As for `--mentions`, a word must be whole unless it ends in `*`. One that no row has whole is taken as half typed. */
function pattern(word) {
  const text = word.replace(/\*+$/, "");
  const other = text.startsWith("-") ? "[\\w-]" : text.includes("_") ? "\\w" : "[a-z0-9]";
  const start = (/^[a-z0-9-]/i.test(text) ? `(?<!${other})` : "") + text.replace(/[^\w\s]/g, "\\$&");
  const whole = new RegExp(start + (/[a-z0-9-]$/i.test(word) ? `(?!${other})` : ""), "i");
  return allRows.some((row) => whole.test(row.words)) ? whole : new RegExp(start, "i");
}

/** A row must have every word and every chosen value. A choice does not apply to a table that lacks its column. */
function filter() {
  const words = search.value.split(/\s+/).filter(Boolean).map(pattern);
  const chosen = selects.filter((select) => select.value).map((select) => [select.dataset.filter, select.value]);
  const matches = (row) =>
    words.every((word) => word.test(row.words)) &&
    chosen.every(([filter, value]) => row.element.dataset[filter]?.split("; ").includes(value) ?? true);
  const isActive = words.length + chosen.length > 0;
  allRows.forEach((row) => row.element.toggleAttribute("hidden", !matches(row)));
  for (const { table, section, groups, rows, counts, count } of tables) {
    const [shown, total] = [rows.filter(isShown), rows].map(countChanges);
    groups.forEach((group) => (group.body.hidden = !group.rows.some(isShown)));
    table.closest(".rows").hidden = shown === 0;
    section.querySelector(".no-match").hidden = shown > 0;
    counts.forEach((element) => (element.textContent = isActive && (count || shown < total) ? `${shown} of ${total}` : count));
  }
  form.querySelector("output").textContent = isActive ? `${allRows.filter(isShown).length} of ${allRows.length} rows` : "";
  form.querySelector("[type=reset]").hidden = !isActive;
  document.body.classList.toggle("is-filtered", isActive);
}

/** Filters so that the section in sight stays there, and keeps the filter in the address. */
function filterInPlace() {
  const edge = form.getBoundingClientRect().bottom;
  const section = [...document.querySelectorAll("section")].find((it) => it.getBoundingClientRect().bottom > edge + 40);
  const before = section?.getBoundingClientRect().top;
  filter();
  if (section) {
    const { top, height } = section.getBoundingClientRect();
    // A section that has shrunk out of sight comes back with its start.
    scrollBy(0, top - (before + height > edge + 40 ? before : edge));
  }
  const address = new URL(location);
  address.search = new URLSearchParams([search, ...selects].filter((it) => it.value).map((it) => [it.name, it.value]));
  history.replaceState(null, "", address);
}

function filterByAddress() {
  const values = new URLSearchParams(location.search);
  [search, ...selects].forEach((field) => (field.value = values.get(field.name) ?? ""));
  selects.forEach((select) => (select.selectedIndex = Math.max(select.selectedIndex, 0)));
  filter();
}

/** A number for a version or a number, else the words; `null` for an empty cell. */
function sortKey(cell) {
  const text = (cell.querySelector(".text") ?? cell).textContent;
  if (cell.dataset.rank) return Number(cell.dataset.rank);
  if (text === "") return null;
  return cell.classList.contains("number") ? Number(text) : text;
}

/** Each press moves on: ascending, descending, and back to the report's own order. Empty cells stay last. */
function sort({ table, groups }, header) {
  const next = { none: "ascending", ascending: "descending" }[header.getAttribute("aria-sort") ?? "none"];
  [...table.tHead.rows[0].cells].forEach((cell) => cell.removeAttribute("aria-sort"));
  if (next) header.setAttribute("aria-sort", next);
  const sign = next === "descending" ? -1 : 1;
  const compare = (a, b) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  };
  for (const { body, rows } of groups) {
    rows.forEach((row) => (row.key = next ? sortKey(row.element.cells[header.cellIndex]) : null));
    rows.sort((a, b) => compare(a.key, b.key) || a.place - b.place);
    // Taking all rows out at once spares the browser a search for each one's neighbours.
    const heading = body.querySelector(".group");
    body.replaceChildren(...(heading ? [heading] : []));
    rows.forEach((row) => body.append(row.element));
  }
}

for (const read of tables) {
  for (const header of read.table.tHead.rows[0].cells) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: header.textContent });
    header.dataset.name = header.textContent;
    header.replaceChildren(button);
    header.addEventListener("click", () => sort(read, header));
  }
}

form.hidden = tables.length === 0;
filterByAddress();
addEventListener("popstate", filterByAddress);
form.addEventListener("input", filterInPlace);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  [search, ...selects].forEach((field) => (field.value = ""));
  search.focus({ preventScroll: true });
  filterInPlace();
});

// Paper cannot unfold a list.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((details) => (details.open = true)));
