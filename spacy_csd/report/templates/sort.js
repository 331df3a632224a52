(() => {
  const table = document.currentScript.previousElementSibling;
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const rows = [...table.tBodies[0].rows].sort((...pair) => {
      const [a, b] = pair.map((row) => row.cells[column]);
      const [x, y] = [a.dataset.value, b.dataset.value];
      if (x === undefined) return sign * collator.compare(a.textContent, b.textContent);
      // Rows without a number stay at the end, whichever way the others run.
      return (x === "") - (y === "") || sign * (x - y);
    });
    table.tBodies[0].append(...rows);
  }));
})();
