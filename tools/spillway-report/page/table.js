// The table of kernels, and the page around it.
const COLUMNS = {
  name: "Kernel", processor: "Processor", waves: "Waves", vgprs: "VGPRs", agprs: "AGPRs",
  sgprs: "SGPRs", vgpr_spills: "VGPR spills", sgpr_spills: "SGPR spills", scratch_bytes: "Scratch"};
const SUBSETS = {
  "all": () => true,
  "with spills": kernel => kernel.vgpr_spills + kernel.sgpr_spills > 0,
  "with scratch": kernel => kernel.scratch_bytes > 0 || kernel.dynamic_stack,
  "short of waves": kernel => kernel.is_kernel && kernel.waves < kernel.max_waves,
  "improved": kernel => kernel.stock.waves !== null};
const BATCH = 100;  // rows are made only as the reader scrolls to them

const view = {order: data.kernels, words: [], subset: "all", matches: [], chosen: null};
data.kernels.forEach((kernel, index) => {
  kernel.target = `#kernel-${index}`;
  kernel.text = [kernel.name, kernel.short_name, kernel.symbol, kernel.processor, kernel.file,
                 kernel.record].join(" ").toLowerCase();
});

function valueOf(kernel, column) {
  return column === "waves" && !kernel.is_kernel ? null : kernel[column];
}

function toneOf(kernel, column) {
  if (column === "waves") return kernel.waves < kernel.max_waves ? "warn" : "good";
  if (!column.endsWith("spills")) return "";
  if (kernel[column] > 0) return column === "vgpr_spills" ? "bad" : "warn";
  return kernel.stock[column] > 0 ? "good" : "";
}

function figureCell(kernel, column) {
  const value = valueOf(kernel, column), stock = kernel.stock[column] ?? value;
  if (value === null) return html("td", {class: "faint"}, "–");
  return html("td", {},
              stock !== value && html("span", {class: "faint"}, `${stock} → `),
              html("span", {class: toneOf(kernel, column)}, value),
              column === "scratch_bytes" && kernel.dynamic_stack && "+",
              column === "waves" && kernel.max_waves !== null &&
                html("span", {class: "faint"}, ` of ${kernel.max_waves}`));
}

function kernelRow(kernel) {
  kernel.row ??= html(
    "tr", {click: () => { location.hash = kernel.target; }},
    html("td", {title: `${kernel.name}\n${kernel.record}`},
         html("a", {href: kernel.target}, kernel.short_name),
         kernel.is_kernel === false && html("span", {class: "faint"}, " function")),
    Object.keys(COLUMNS).slice(1).map(column => figureCell(kernel, column)));
  return kernel.row;
}

function showMoreRows() {
  fill(rows, {}, view.matches.slice(rows.children.length, rows.children.length + BATCH).map(kernelRow));
}

function showRows(change) {
  Object.assign(view, change);
  const found = view.order.filter(kernel => view.words.every(word => kernel.text.includes(word)));
  view.matches = found.filter(SUBSETS[view.subset]);
  Object.entries(SUBSETS).forEach(([name, test], index) => {
    const count = found.filter(test).length;
    subsetButtons[index].textContent = `${count} ${name === "all" ? "in all" : name}`;
    subsetButtons[index].setAttribute("aria-pressed", name === view.subset);
  });
  rows.replaceChildren();
  scroller.scrollTop = 0;
  showMoreRows();
}

function sortRows(heading, column) {
  const worstIsLow = ["name", "processor", "waves"].includes(column);
  const was = heading.getAttribute("aria-sort");
  const ascending = was ? was === "descending" : worstIsLow;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const collator = new Intl.Collator("en", {numeric: true});
  showRows({order: [...data.kernels].sort((first, second) => {
    const a = valueOf(first, column), b = valueOf(second, column);
    if (a === null || b === null) return (a === null) - (b === null);
    const sign = typeof a === "string" ? collator.compare(a, b) : a - b;
    return ascending ? sign : -sign;
  })});
}

function showChosenKernel() {
  view.chosen?.row.classList.remove("chosen");
  view.chosen = data.kernels[Number(location.hash.replace("#kernel-", ""))] ?? data.kernels[0];
  kernelRow(view.chosen).classList.add("chosen");
  detail.replaceChildren();
  fill(detail, {}, detailOf(view.chosen));
}

const rows = html("tbody"), detail = html("main", {id: "detail", class: "card"});
const headings = Object.entries(COLUMNS).map(([column, title]) => html(
  "th", {click: event => sortRows(event.currentTarget, column)}, html("button", {}, title)));
const subsetButtons = Object.keys(SUBSETS).map(
  subset => html("button", {click: () => showRows({subset})}));
const scroller = html(
  "div", {class: "card scroller", scroll: () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) showMoreRows();
  }}, html("table", {id: "kernels"}, html("thead", {}, html("tr", {}, headings)), rows));
document.body.append(
  html("header", {},
       html("div", {}, html("h1", {}, "Spillway report"),
            data.kernels.some(SUBSETS.improved) &&
              html("p", {class: "faint"}, "A → B: A with stock LLVM, B with Spillway")),
       html("div", {class: "subsets"}, subsetButtons),
       html("input", {type: "search", placeholder: "Words of a name, file or processor",
                      "aria-label": "Filter kernels", input: event => showRows(
                        {words: event.target.value.toLowerCase().split(/\s+/)})})),
  scroller, detail);
addEventListener("hashchange", showChosenKernel);
showRows({});
showChosenKernel();
