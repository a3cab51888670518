// Each <tbody> is one entry, and each cell of its first row holds its value as JSON.
// In the URL, sort-2=-3 sorts the second sortable table by its third column, descending.

function sortBy(table, entries, order) {
  const headers = [...table.tHead.rows[0].cells];
  const [header, direction] = [headers[Math.abs(order) - 1], Math.sign(order)];
  for (const other of headers) other.ariaSort = null;
  if (!header) return table.append(...entries);
  header.ariaSort = direction > 0 ? "ascending" : "descending";

  const valueOf = (body) => JSON.parse(body.rows[0].cells[header.cellIndex].dataset.value);
  const sorted = entries.toSorted((one, other) => {
    const [a, b] = [valueOf(one), valueOf(other)];
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === "string" ? a.localeCompare(b) : a - b);
  });
  table.append(...sorted);
}

document.querySelectorAll(".sortable").forEach((table, place) => {
  const [name, entries] = [`sort-${place + 1}`, [...table.tBodies]];
  let order = 0;
  onView(() => {
    const wanted = parseInt(view.state[name]) || 0;
    if (wanted !== order) sortBy(table, entries, wanted);
    order = wanted;
  });
  for (const header of table.tHead.rows[0].cells) {
    header.querySelector("button").addEventListener("click", () => {
      const column = header.cellIndex + 1;
      const first = header.matches(".left:not(.score)") ? column : -column;
      go(table.closest("section").id, { ...view.state, [name]: Math.abs(order) === column ? -order : first });
    });
  }
});
