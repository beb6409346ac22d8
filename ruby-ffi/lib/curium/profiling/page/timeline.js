// Draws the lanes on a canvas, under an overview of the whole profile, and lets a person move about in them.

const GUTTER = 136;
const MARGIN = 14;
const OVERVIEW = 22;
const AXIS = 22;
const LANE = 22;
const GAP = 8;
const SHORTEST_VIEW = 200;

const canvas = document.querySelector("canvas");
const context = canvas.getContext("2d");
const tooltip = document.getElementById("tooltip");
const lanes = tracks.flatMap((track) => track.lanes);
const extent = lanes.reduce((end, lane) => Math.max(end, lane.spans.at(-1).end), Math.max(profile.duration, 1));

let view = { start: 0, length: extent };
let chosenRow = null;
let hovered = null;
let busyShares = [];

const height = tracks.reduce((top, track) => {
  track.top = top;
  track.lanes.forEach((lane, index) => (lane.top = top + GAP / 2 + index * LANE));
  return top + GAP + track.lanes.length * LANE;
}, OVERVIEW + AXIS);

const plotWidth = () => Math.max(1, canvas.clientWidth - GUTTER - MARGIN);
const xOf = (time) => GUTTER + ((time - view.start) / view.length) * plotWidth();
const timeAt = (x) => view.start + ((x - GUTTER) / plotWidth()) * view.length;
const style = (name) => getComputedStyle(canvas).getPropertyValue(name);

function show(start, length) {
  length = Math.min(extent, Math.max(SHORTEST_VIEW, length));
  view = { start: Math.max(0, Math.min(start, extent - length)), length };
  draw();
}

function zoom(factor, around = view.start + view.length / 2) {
  const length = Math.min(extent, Math.max(SHORTEST_VIEW, view.length * factor));
  show(around - ((around - view.start) * length) / view.length, length);
}

function fit(span) {
  const start = (span.launch ?? span).start;
  show(start - (span.end - start) / 4, (span.end - start) * 1.5);
}

function choose(row) {
  chosenRow = row;
  for (const line of document.querySelectorAll("tbody tr")) {
    line.classList.toggle("chosen", profile.rows[line.dataset.row] === row);
  }
  draw();
}

// For each pixel of the overview, the share of its time in which the devices worked.
function measureBusyShares() {
  const shares = new Float64Array(Math.ceil(plotWidth()));
  const scale = plotWidth() / extent;
  for (const { spans } of tracks.filter((track) => track.isDevice).flatMap((track) => track.lanes)) {
    for (const { start, end } of spans) {
      for (let x = Math.floor(start * scale); x < end * scale; x++) {
        shares[x] += Math.min(end * scale, x + 1) - Math.max(start * scale, x);
      }
    }
  }
  return shares;
}

function drawOverview() {
  context.fillStyle = style("--page");
  context.fillRect(GUTTER, 0, plotWidth(), OVERVIEW);
  context.fillStyle = context.strokeStyle = style("--accent");
  context.globalAlpha = 0.5;
  busyShares.forEach((share, x) => {
    if (share > 0) context.fillRect(GUTTER + x, OVERVIEW, 1, -Math.max(1, Math.min(1, share) * (OVERVIEW - 2)));
  });
  context.globalAlpha = 1;
  if (view.length === extent) return;
  const scale = plotWidth() / extent;
  context.strokeRect(GUTTER + view.start * scale, 0.5, Math.max(2, view.length * scale), OVERVIEW - 1);
}

function drawAxis() {
  const rough = (view.length * 110) / plotWidth();
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  for (let tick = Math.ceil(view.start / step); tick * step <= view.start + view.length; tick++) {
    const x = Math.round(xOf(tick * step));
    context.fillStyle = style("--rule");
    context.fillRect(x, OVERVIEW + 4, 1, height);
    context.fillStyle = style("--faint");
    const label = tick === 0 ? "0" : timeText(tick * step, 12);
    const fits = x + 4 + context.measureText(label).width < canvas.clientWidth;
    if (fits) context.fillText(label, x + 4, OVERVIEW + AXIS / 2 + 1);
  }
}

function drawTitles() {
  context.fillStyle = style("--faint");
  context.fillText("Device busy", MARGIN, OVERVIEW / 2);
  for (const track of tracks) {
    context.fillStyle = style("--rule");
    context.fillRect(0, track.top, canvas.clientWidth, 1);
    context.fillStyle = style(track.isDevice ? "--text" : "--faint");
    context.fillText(track.title, MARGIN, track.top + (GAP + LANE) / 2, GUTTER - MARGIN - 6);
  }
}

// Within the plot, since a canvas loses precision on a rectangle that is far wider.
function boxOf(span) {
  const left = Math.max(GUTTER - 2, xOf(span.start));
  const right = Math.min(canvas.clientWidth, xOf(span.end));
  return [left, span.lane.top + 1, Math.max(1, right - left), LANE - 2];
}

function drawSpan(span) {
  const [left, top, width, tall] = boxOf(span);
  context.fillStyle = span.row.colour;
  context.fillRect(left, top, width > 4 ? width - 0.5 : width, tall);
  const letters = Math.floor((width - 8) / 6.7);
  if (letters < 4 || span.work) return;
  const { name, list } = span.row;
  context.fillStyle = list === "waits" ? "#1c2230" : "#fff";
  context.fillText(name.length > letters ? `${name.slice(0, letters - 1)}…` : name, left + 5, top + tall / 2 + 1);
}

// It draws about one span for each pixel, however many there are.
function drawLane(lane) {
  const end = view.start + view.length;
  const pixel = view.length / plotWidth();
  for (let at = firstReaching(lane, view.start); lane.spans[at]?.start <= end; ) {
    drawSpan(lane.spans[at]);
    at = Math.max(at + 1, firstReaching(lane, lane.spans[at].start + pixel));
  }
}

function drawChosen() {
  for (const spans of [chosenRow.spans, chosenRow.spans.map((span) => span.launch)]) {
    let drawn = -Infinity;
    for (const span of spans) {
      if (!span || span.end < view.start || span.start > view.start + view.length) continue;
      if (Math.abs(xOf(span.end) - drawn) < 1) continue;
      drawSpan(span);
      drawn = xOf(span.end);
    }
  }
}

// Outlines a span, and joins a kernel to its launch.
function drawHovered() {
  const work = hovered.work ?? hovered;
  context.strokeStyle = style("--text");
  for (const span of [work, work.launch]) if (span) context.strokeRect(...boxOf(span));
  if (!work.launch) return;
  const [from, to] = [work.launch, work].map(boxOf);
  const middle = (from[1] + from[3] + to[1]) / 2;
  context.beginPath();
  context.moveTo(from[0], from[1] + from[3]);
  context.bezierCurveTo(from[0], middle, to[0], middle, to[0], to[1]);
  context.stroke();
}

function draw() {
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, height);
  context.textBaseline = "middle";
  context.font = `12px ${style("font-family")}`;
  drawOverview();
  drawAxis();
  drawTitles();

  context.save();
  context.clip(new Path2D(`M${GUTTER} 0h${plotWidth() + 1}v${height}H${GUTTER}z`));
  context.font = `11px ${style("--code")}`;
  context.globalAlpha = chosenRow ? 0.35 : 1;
  lanes.forEach(drawLane);
  context.globalAlpha = 1;
  if (chosenRow) drawChosen();
  if (hovered) drawHovered();
  context.restore();
}

// The span under the pointer, or within three pixels of it.
function spanAt({ offsetX: x, offsetY: y }) {
  const lane = lanes.find(({ top }) => y >= top && y < top + LANE);
  if (!lane || x < GUTTER) return null;
  const at = firstReaching(lane, timeAt(x));
  const distance = (span) => (span ? Math.max(xOf(span.start) - x, x - xOf(span.end)) : Infinity);
  const [nearest] = [lane.spans[at], lane.spans[at - 1]].sort((a, b) => distance(a) - distance(b));
  return distance(nearest) <= 3 ? nearest : null;
}

function hover(event) {
  hovered = event && spanAt(event);
  tooltip.hidden = !hovered;
  draw();
  if (!hovered) return;
  const name = Object.assign(document.createElement("b"), { textContent: hovered.row.name });
  tooltip.replaceChildren(name, describe(hovered));
  tooltip.style.left = "0"; // so that it is measured at its full width
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${Math.min(event.clientY + 20, innerHeight - tooltip.offsetHeight - 4)}px`;
}

let drag = null;

const centreOn = (x) => show(((x - GUTTER) / plotWidth()) * extent - view.length / 2, view.length);

canvas.onpointerdown = (event) => {
  drag = { x: event.offsetX, start: view.start, isInOverview: event.offsetY < OVERVIEW, hasMoved: false };
  canvas.setPointerCapture(event.pointerId);
  if (drag.isInOverview) centreOn(event.offsetX);
};
canvas.onpointermove = (event) => {
  if (!drag) return hover(event);
  drag.hasMoved ||= Math.abs(event.offsetX - drag.x) > 3;
  if (!drag.hasMoved) return;
  hover(null);
  if (drag.isInOverview) centreOn(event.offsetX);
  else show(drag.start - ((event.offsetX - drag.x) / plotWidth()) * view.length, view.length);
};
canvas.onpointerup = (event) => {
  if (drag && !drag.hasMoved && !drag.isInOverview) choose(spanAt(event)?.row ?? null);
  drag = null;
};
canvas.onpointercancel = () => (drag = null);
canvas.onpointerleave = () => hover(null);
canvas.ondblclick = (event) => {
  const span = spanAt(event);
  if (span) fit(span.work ?? span);
  else zoom(0.25, timeAt(event.offsetX));
};

// A plain scroll is left to the page. Browsers report a pinch as a scroll with Ctrl.
canvas.addEventListener("wheel", (event) => {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
  if (event.ctrlKey || event.metaKey) {
    zoom(Math.exp(Math.max(-50, Math.min(50, event.deltaY * pixels)) / 100), timeAt(event.offsetX));
  } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    show(view.start + ((event.deltaX * pixels) / plotWidth()) * view.length, view.length);
  } else {
    return;
  }
  event.preventDefault();
  hover(event);
}, { passive: false });

const KEYS = {
  ArrowUp: () => zoom(0.5),
  ArrowDown: () => zoom(2),
  ArrowLeft: () => show(view.start - view.length / 5, view.length),
  ArrowRight: () => show(view.start + view.length / 5, view.length),
  Home: () => show(0, extent),
  Escape: () => choose(null),
};
canvas.onkeydown = (event) => {
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
};
document.getElementById("zoom-in").onclick = KEYS.ArrowUp;
document.getElementById("zoom-out").onclick = KEYS.ArrowDown;
document.getElementById("zoom-all").onclick = KEYS.Home;

canvas.style.height = `${height}px`;
new ResizeObserver(() => {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  busyShares = measureBusyShares();
  draw();
}).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
