// One kernel in full: its verdict, plot, explanations and source.
const data = JSON.parse(document.getElementById("data").textContent);
const FOLDED_AFTER = 3, CONTEXT_LINES = 6;
const LEADING = ["Verdict", "Advice", "WayOut"];  // the remarks that stand above the plot
const MENTION = /([^ (:]+):(\d+)/g;

// The rows of the source that is on show, by "file:line".
const sourceRows = new Map();

function showLine(file, line) {
  const row = sourceRows.get(`${file}:${line}`);
  if (!row) return;
  document.querySelector(".shown")?.classList.remove("shown");
  row.classList.add("shown");
  row.scrollIntoView({block: "center"});
}

function linkTo(file, line, label) {
  const place = `${file}:${line}`;
  if (!sourceRows.has(place)) return html("span", {class: "place faint", title: place}, label);
  const click = event => {
    event.preventDefault();
    showLine(file, line);
  };
  return html("a", {href: location.hash, class: "place", title: place, click}, label);
}

// The places in the kernel's sources that a message names, also by the end of their path.
function mentionsIn(kernel, note) {
  const files = Object.keys(kernel.sources);
  return [...(note.message ?? "").matchAll(MENTION)].map(match => ({
    file: files.find(file => `/${file}`.endsWith(`/${match[1]}`)), line: Number(match[2]),
    start: match.index, label: match[0]})).filter(mention => mention.file);
}

function messageOf(kernel, note) {
  const message = note.message ?? "";
  const text = (start, end) => message.slice(start, end).split(kernel.name).join(kernel.short_name);
  let done = 0;
  const parts = mentionsIn(kernel, note).map(({file, line, start, label}) => {
    const ahead = text(done, start);
    done = start + label.length;
    return [ahead, linkTo(file, line, label)];
  });
  return [parts, text(done)];
}

function noteElement(kernel, note, withPlace) {
  const topic = note.pass === "spillway" ? (note.name ?? "").replace(/(?<=[a-z])[A-Z]/g, " $&")
                                         : (note.pass ?? "").slice("spillway-".length);
  const place = withPlace && note.line !== null && note.file !== null &&
                [linkTo(note.file, note.line, `${note.file.split("/").at(-1)}:${note.line}`), " "];
  return html("div", {class: `note ${note.kind}`},
              html("span", {class: "topic"}, topic),
              html("span", {}, place, messageOf(kernel, note),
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

// Remarks on the whole function keep their order. A pass's are folded by name.
function noteList(kernel, notes, withPlace) {
  const groups = groupBy(notes, note => note.pass === "spillway" ? "" : `${note.pass} ${note.name}`);
  return [...groups].map(([name, group]) => {
    const elements = group.map(note => noteElement(kernel, note, withPlace));
    if (!name || group.length <= FOLDED_AFTER + 1) return elements;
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
  const mentioned = kernel.explanations.flatMap(note => mentionsIn(kernel, note)).filter(
    mention => mention.file === file).map(mention => mention.line);
  const marked = [file === kernel.file && kernel.line, ...notes.keys(), ...mentioned,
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
      html("td", {class: "notes"}, noteList(kernel, notes.get(line), false)))];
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
  }}, file === "vgprs" ? "VGPRs" : "SGPRs"));
  buttons[0].click();
  return [html("div", {class: "bar"}, html("h3", {}, "Live registers along the code"), buttons),
          holder];
}

function detailOf(kernel) {
  const source = sourceSections(kernel);  // first, so that the remarks can link to it
  const origin = [kernel.processor, kernel.line && `${kernel.file}:${kernel.line}`, kernel.record];
  const parts = groupBy(kernel.explanations, note => (
    note.pass !== "spillway" ? "passes" : LEADING.includes(note.name) ? "leading" : "whole"));
  const section = (part, title) => parts.has(part) && [
    html("h3", {}, title), noteList(kernel, parts.get(part), true)];
  return [
    html("h2", {}, kernel.short_name),
    kernel.short_name !== kernel.name && html("p", {class: "full-name faint"}, kernel.name),
    html("p", {class: "faint"}, origin.filter(Boolean).join(" · ")),
    parts.has("leading") && html("div", {class: "leading"},
                                 noteList(kernel, parts.get("leading"), true)),
    stagesOf(kernel).length > 0 && plotSection(kernel),
    section("whole", "Explanation"),
    section("passes", "What the passes did and refused"),
    kernel.explanations.length > 0 ? source : html(
      "p", {}, "Built code has figures only. A record of its compilation would explain them.")];
}
