// Elements, and the plot of register pressure along a kernel's code.
"use strict";

// Children that are strings become text nodes, so users' text never turns into markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== false) node.append(child);
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const FRAME = {width: 1100, left: 40, right: 990, top: 10, bottom: 250, lane: 7, deepest: 4};

// The profiles that a kernel has, the final one last.
function stagesOf(kernel) {
  return ["before", "after"].filter(stage => kernel[stage]).map(stage => [stage, kernel[stage]]);
}

// The stages differ in length, so each is stretched over the whole width.
function xOf(profile, piece) {
  return FRAME.left + (FRAME.right - FRAME.left) * Math.min(1, piece / profile.vgprs.length);
}

function outline(profile, file, y) {
  const values = profile[file];
  const steps = values.map((value, piece) => `V${y(value)}H${xOf(profile, piece + 1)}`);
  return `M${FRAME.left} ${y(values[0])}${steps.join("")}`;
}

// Each level is a rule with a count on its left and a meaning on its right, where there is room.
function drawLevels(levels, y) {
  const labelled = [];
  return levels.map(({count, meaning, style}) => {
    // A peak just above every rule gets its label in the margin on top.
    const isHighest = style === "peak" && labelled.every(other => other > y(count));
    const level = isHighest ? Math.min(y(count), ...labelled.map(other => other - 13)) : y(count);
    const hasRoom = labelled.every(other => Math.abs(other - level) >= 12);
    if (hasRoom) labelled.push(level);
    return [
      svg("path", {class: style, d: `M${FRAME.left} ${y(count)}H${FRAME.right}`}),
      hasRoom && [
        svg("text", {x: FRAME.left - 6, y: level + 4, "text-anchor": "end"}, count),
        svg("text", {class: style === "limit" ? style : "", x: FRAME.right + 8, y: level + 4},
            meaning)]];
  }).reverse();  // the first level lies on top
}

function vgprLevels(profile) {
  return [
    {count: profile.limit, meaning: "spills above", style: "limit"},
    ...profile.steps.map(step => (
      {count: step.vgprs, meaning: plural(step.waves, "wave"), style: "step"}))];
}

// Round counts, for the stretches of the axis that have no other rule.
function ticks(ceiling, levels) {
  const step = Math.max(4, 2 ** Math.ceil(Math.log2(ceiling / 8)));
  return Array.from({length: Math.floor(ceiling / step)}, (_, index) => (index + 1) * step).filter(
    count => levels.every(level => Math.abs(level.count - count) > step / 2)).map(
    count => ({count, meaning: "", style: "step"}));
}

function drawLoops(stage, profile, isFinal, top) {
  const bars = profile.loops.map(loop => {
    const x = xOf(profile, loop.first), width = Math.max(1, xOf(profile, loop.last + 1) - x);
    const y = top + FRAME.lane * (Math.min(loop.depth, FRAME.deepest) - 1);
    return [
      isFinal && svg("rect", {class: "band", x, width, y: FRAME.top,
                              height: FRAME.bottom - FRAME.top}),
      svg("rect", {class: isFinal ? "loop" : "loop earlier", x, width, y, height: 5, rx: 2},
          svg("title", {}, `loop of depth ${loop.depth}`))];
  });
  return [bars, svg("text", {x: FRAME.right + 8, y: top + 8}, `loops ${stage}`)];
}

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

// `file` is "vgprs" or "sgprs". A click calls showLine with the source line under the pointer.
function drawPlot(kernel, file, showLine) {
  const stages = stagesOf(kernel), final = stages.at(-1)[1];
  const peak = Math.max(...stages.flatMap(([, profile]) => profile[file]));
  const rules = file === "vgprs" ? vgprLevels(final) : [];
  const above = Math.min(...rules.map(level => level.count).filter(count => count >= peak));
  const ceiling = 1.06 * Math.max(8, Number.isFinite(above) ? above : peak);
  const levels = [...rules.filter(rule => rule.count <= ceiling),
                  {count: peak, meaning: "peak", style: "peak"}];
  levels.push(...ticks(ceiling, levels));
  const y = count => FRAME.bottom - (FRAME.bottom - FRAME.top) * count / ceiling;

  let height = FRAME.bottom + 8;
  const loops = stages.filter(([, profile]) => profile.loops.length).map(([stage, profile]) => {
    const top = height;
    const depth = profile.loops.reduce((deepest, loop) => Math.max(deepest, loop.depth), 2);
    height += FRAME.lane * Math.min(depth, FRAME.deepest) + 4;
    return drawLoops(stages.length > 1 ? stage : "", profile, profile === final, top);
  });

  const cursor = svg("path", {class: "cursor"}), readout = html("span", {class: "readout"});
  const pieceAt = (event, profile) => {
    const box = plot.getBoundingClientRect();
    const x = (event.clientX - box.left) * FRAME.width / box.width;
    const piece = Math.floor((x - FRAME.left) / (FRAME.right - FRAME.left) * profile.vgprs.length);
    return Math.max(0, Math.min(profile.vgprs.length - 1, piece));
  };
  const follow = event => {
    cursor.setAttribute(
      "d", `M${xOf(final, pieceAt(event, final) + 0.5)} ${FRAME.top}V${FRAME.bottom}`);
    readout.textContent = stages.map(([stage, profile]) => {
      const piece = pieceAt(event, profile), line = profile.lines[piece];
      return `${stage}: ${profile[file][piece]}${line ? ` at line ${line}` : ""}`;
    }).join(", ");
  };
  const plot = svg(
    "svg",
    {viewBox: `0 0 ${FRAME.width} ${height}`, role: "img", mousemove: follow,
     "aria-label": "Live registers along the code",
     click: event => showLine(final.lines[pieceAt(event, final)])},
    loops,
    drawLevels(levels, y),
    svg("path", {class: "area", d: `${outline(final, file, y)}V${FRAME.bottom}H${FRAME.left}Z`}),
    stages.map(([stage, profile]) => svg("path", {class: stage, d: outline(profile, file, y)})),
    svg("path", {class: "axis", d: `M${FRAME.left} ${FRAME.top}V${FRAME.bottom}H${FRAME.right}`}),
    cursor);

  const keys = stages.map(([stage, profile]) => html(
    "span", {class: `key ${stage}`},
    `${stage} Spillway: peak ${Math.max(...profile[file])}, ` +
    plural(profile.instructions, "instruction")));
  return [plot, html("div", {class: "legend"}, keys,
                     loops.length > 0 && html("span", {class: "key loop"}, "loops"), readout)];
}
