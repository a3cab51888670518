// Each <tbody> is one entry, and each cell of its first row holds its value as JSON.

function sortBy(table, header) {
  const first = header.classList.contains("left") && !header.classList.contains("score") ? 1 : -1;
  const now = { ascending: 1, descending: -1 }[header.ariaSort];
  const direction = now ? -now : first;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = direction > 0 ? "ascending" : "descending";

  const valueOf = (body) => JSON.parse(body.rows[0].cells[header.cellIndex].dataset.value);
  const bodies = [...table.tBodies].sort((one, other) => {
    const [a, b] = [valueOf(one), valueOf(other)];
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === "string" ? a.localeCompare(b) : a - b);
  });
  table.append(...bodies);
}

for (const button of document.querySelectorAll(".sortable thead button")) {
  button.addEventListener("click", () => sortBy(button.closest("table"), button.closest("th")));
}
