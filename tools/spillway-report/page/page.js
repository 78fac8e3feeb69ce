// The table of kernels, and the chosen kernel's explanations and source.
const data = JSON.parse(document.getElementById("data").textContent);
const COLUMNS = {
  name: "Kernel", processor: "Processor", waves: "Waves", vgprs: "VGPRs", agprs: "AGPRs",
  sgprs: "SGPRs", vgpr_spills: "VGPR spills", sgpr_spills: "SGPR spills", scratch_bytes: "Scratch"};
const FOLDED_AFTER = 3, CONTEXT_LINES = 6;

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
              column === "waves" && html("span", {class: "faint"}, ` of ${kernel.max_waves}`));
}

function kernelRow(kernel, index) {
  const target = `#kernel-${index}`;
  return html("tr", {click: () => { location.hash = target; }},
              html("td", {title: `${kernel.name}\n${kernel.record}`},
                   html("a", {href: target}, kernel.name),
                   kernel.is_kernel === false && html("span", {class: "faint"}, " function")),
              Object.keys(COLUMNS).slice(1).map(column => figureCell(kernel, column)));
}

function sortRows(heading, column) {
  const worstIsLow = ["name", "processor", "waves"].includes(column);
  const was = heading.getAttribute("aria-sort");
  const ascending = was ? was === "descending" : worstIsLow;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const order = [...rows.keys()].sort((i, j) => {
    const a = valueOf(data.kernels[i], column), b = valueOf(data.kernels[j], column);
    if (a === null || b === null) return (a === null) - (b === null);
    const sign = typeof a === "string" ? a.localeCompare(b, "en", {numeric: true}) : a - b;
    return ascending ? sign : -sign;
  });
  fill(document.querySelector("#kernels tbody"), {}, order.map(index => rows[index]));
}

function filterRows(event) {
  const wanted = event.target.value.toLowerCase();
  data.kernels.forEach((kernel, index) => {
    const text = [kernel.name, kernel.processor, kernel.file, kernel.record].join(" ");
    rows[index].hidden = !text.toLowerCase().includes(wanted);
  });
}

function overview() {
  const kernels = data.kernels.filter(kernel => kernel.is_kernel);
  const count = test => kernels.filter(test).length;
  const improved = count(kernel => kernel.stock.waves !== null);
  return `${plural(kernels.length, "kernel")}: ` +
         `${count(kernel => kernel.vgpr_spills + kernel.sgpr_spills > 0)} with spills, ` +
         `${count(kernel => kernel.waves < kernel.max_waves)} short of waves` +
         (improved ? `, ${improved} improved (stock LLVM → Spillway)` : "");
}

// The rows of the source that is on show, by "file:line".
const sourceRows = new Map();

function showLine(file, line) {
  const row = sourceRows.get(`${file}:${line}`);
  if (!row) return;
  document.querySelector(".shown")?.classList.remove("shown");
  row.classList.add("shown");
  row.scrollIntoView({block: "center"});
}

function placeOf(note) {
  const place = `${note.file}:${note.line}`, short = place.split("/").at(-1);
  if (!sourceRows.has(place)) return html("span", {class: "place faint", title: place}, short);
  const click = event => {
    event.preventDefault();
    showLine(note.file, note.line);
  };
  return html("a", {href: location.hash, title: place, click}, short);
}

function noteElement(note, withPlace) {
  const topic = note.pass === "spillway" ? (note.name ?? "").replace(/(?<=.)[A-Z]/g, " $&")
                                         : note.pass.slice("spillway-".length);
  return html("div", {class: `note ${note.kind}`},
              html("span", {class: "topic"}, topic),
              html("span", {}, withPlace && note.line !== null && placeOf(note), note.message,
                   note.count > 1 && html("span", {class: "faint"}, ` (${note.count} times)`)));
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

function noteList(notes, withPlace) {
  return [...groupBy(notes, note => `${note.pass} ${note.name}`).values()].map(group => {
    const elements = group.map(note => noteElement(note, withPlace));
    if (group[0].pass === "spillway" || group.length <= FOLDED_AFTER + 1) return elements;
    const rest = elements.splice(FOLDED_AFTER);
    return [elements,
            html("details", {}, html("summary", {}, `${rest.length} more like these`), rest)];
  });
}

function pressureByLine(profile) {
  const pressure = new Map();
  profile.lines.forEach((line, piece) => {
    if (line) pressure.set(line, Math.max(pressure.get(line) ?? 0, profile.vgprs[piece]));
  });
  return pressure;
}

function pressureCell(stage, count, peak) {
  const cell = html("td", {class: `pressure ${stage}`}, count ?? "");
  if (count) cell.style.setProperty("--share", `${100 * count / peak}%`);
  return cell;
}

// Shows the lines that have a remark or a pressure, and a few around them.
function listing(kernel, file, text) {
  const lines = text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
  const notes = groupBy(
    kernel.explanations.filter(note => note.file === file && note.name !== "Summary"),
    note => note.line);
  const stages = (file === kernel.file ? stagesOf(kernel) : []).map(
    ([stage, profile]) => [stage, pressureByLine(profile)]);
  const peak = Math.max(1, ...stages.flatMap(([, pressure]) => [...pressure.values()]));
  const marked = [file === kernel.file && kernel.line, ...notes.keys(),
                  ...stages.flatMap(([, pressure]) => [...pressure.keys()])].filter(Boolean);
  const shown = new Set(marked.flatMap(line => Array.from(
    {length: 2 * CONTEXT_LINES + 1}, (_, offset) => line - CONTEXT_LINES + offset)));
  const body = lines.map((code, index) => {
    const line = index + 1;
    if (!shown.has(line)) {
      return shown.has(line - 1) && line > 1 &&
             html("tr", {}, html("td", {class: "gap", colspan: stages.length + 2}, "⋯"));
    }
    const row = html("tr", {},
                     stages.map(([stage, pressure]) => pressureCell(stage, pressure.get(line), peak)),
                     html("th", {}, line), html("td", {class: "code"}, code));
    sourceRows.set(`${file}:${line}`, row);
    return [row, notes.has(line) && html(
      "tr", {}, html("td", {colspan: stages.length + 1}),
      html("td", {class: "notes"}, noteList(notes.get(line), false)))];
  });
  const head = html("tr", {}, stages.map(([stage]) => html("th", {}, `VGPRs ${stage}`)),
                    html("th", {}, "line"), html("th"));
  return html("div", {class: "listing"},
              html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}

function sourceSections(kernel) {
  sourceRows.clear();
  const files = Object.entries(kernel.sources);
  if (!files.length) return html("p", {class: "faint"}, "Compile with -g to see the source here.");
  return files.map(([file, index]) => [
    html("h3", {}, file),
    index === null ? html("p", {class: "faint"}, "Not found. Name its folder with --source-dir.")
                   : listing(kernel, file, data.sources[index])]);
}

function plotSection(kernel) {
  const holder = html("div");
  const buttons = ["vgprs", "sgprs"].map(file => html("button", {click: event => {
    for (const button of buttons) button.setAttribute("aria-pressed", button === event.target);
    holder.replaceChildren(...drawPlot(kernel, file, line => showLine(kernel.file, line)));
  }}, COLUMNS[file]));
  buttons[0].click();
  return [html("div", {class: "bar"}, html("h3", {}, "Live registers along the code"), buttons),
          holder];
}

function showChosenKernel() {
  const asked = Number(location.hash.replace("#kernel-", ""));
  const index = data.kernels[asked] ? asked : 0, kernel = data.kernels[index];
  rows.forEach((row, other) => row.classList.toggle("chosen", other === index));
  const source = sourceSections(kernel);  // first, so that the remarks can link to it
  const origin = [kernel.processor, kernel.line && `${kernel.file}:${kernel.line}`, kernel.record];
  const [whole, passes] = [true, false].map(wanted => kernel.explanations.filter(
    note => (note.pass === "spillway") === wanted));
  detail.replaceChildren();
  fill(detail, {}, [
    html("h2", {}, kernel.name),
    html("p", {class: "faint"}, origin.filter(Boolean).join(" · ")),
    stagesOf(kernel).length > 0 && plotSection(kernel),
    whole.length > 0 && [html("h3", {}, "Explanation"), noteList(whole, true)],
    passes.length > 0 && [html("h3", {}, "What the passes did and refused"), noteList(passes, true)],
    source]);
}

const rows = data.kernels.map(kernelRow);
const detail = html("main", {id: "detail", class: "card"});
const headings = Object.entries(COLUMNS).map(([column, title]) => html(
  "th", {click: event => sortRows(event.currentTarget, column)}, html("button", {}, title)));
document.body.append(
  html("header", {},
       html("div", {}, html("h1", {}, "Spillway report"), html("p", {class: "faint"}, overview())),
       html("input", {type: "search", placeholder: "Filter kernels", "aria-label": "Filter kernels",
                      input: filterRows})),
  html("div", {class: "card scroller"},
       html("table", {id: "kernels"}, html("thead", {}, html("tr", {}, headings)),
            html("tbody", {}, rows))),
  detail);
addEventListener("hashchange", showChosenKernel);
showChosenKernel();
