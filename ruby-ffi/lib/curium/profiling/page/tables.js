// Sorts and filters the tables, and ties their rows to the timeline.

function sortBy(heading) {
  const table = heading.closest("table");
  const isText = heading.classList.contains("text");
  const wasSorted = heading.getAttribute("aria-sort");
  const ascends = wasSorted ? wasSorted === "descending" : isText;
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");

  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) => (isText ? collator.compare(a.textContent, b.textContent) : a.dataset.value - b.dataset.value);
  const lines = [...table.tBodies[0].rows];
  lines.sort((a, b) => (ascends ? 1 : -1) * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  for (const line of lines) table.tBodies[0].append(line);
}

for (const heading of document.querySelectorAll("th")) heading.onclick = () => sortBy(heading);

for (const filter of document.querySelectorAll("input")) {
  filter.oninput = () => {
    for (const line of filter.closest("section").querySelectorAll("tbody tr")) {
      const text = `${line.cells[0].title} ${line.cells[0].textContent} ${line.lastElementChild.textContent}`;
      line.hidden = !text.toLowerCase().includes(filter.value.toLowerCase());
    }
  };
}

for (const line of document.querySelectorAll("tbody tr")) {
  const row = profile.rows[line.dataset.row];
  line.querySelector("i").style.background = row.colour;
  line.onclick = () => choose(row === chosenRow ? null : row);
  line.onkeydown = (event) => {
    if (event.key === "Enter") line.click();
  };
  line.ondblclick = () => {
    choose(row);
    fit(row.spans.reduce((longest, span) => (span.end - span.start > longest.end - longest.start ? span : longest)));
    canvas.scrollIntoView({ block: "nearest" });
  };
}
