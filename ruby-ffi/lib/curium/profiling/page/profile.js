// The profile's data, laid out in lanes. Times are nanoseconds.

const profile = JSON.parse(document.getElementById("data").textContent);

const KERNEL_COLOURS = ["#4c7be0", "#2fa38a", "#9467d8", "#d9629a", "#3aa0c9", "#6aa233", "#6f6fe0", "#b8762f"];
const LIST_COLOURS = {
  transfers: "#e8912d", memsets: "#b59a2a", ranges: "#5f7391", waits: "#a3abb9", compiles: "#d95757", loads: "#c98572",
};
const FIELDS = 8;

// Gives each span to the first lane that is free, so that a lane is in order by both start and end.
function intoLanes(spans) {
  const lanes = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    let lane = lanes.find((candidate) => candidate.spans.at(-1).end <= span.start);
    if (!lane) lanes.push((lane = { spans: [] }));
    lane.spans.push(span);
    span.lane = lane;
  }
  return lanes;
}

// Tracks are in order by rank and then by number: each host thread's three, then the devices'.
function layOut() {
  const tracks = new Map();
  const add = (key, rank, title, span) => {
    if (!tracks.has(key)) tracks.set(key, { rank, title, spans: [] });
    tracks.get(key).spans.push(span);
  };
  const addToThread = (part, title, span) => add(`${span.thread} ${part}`, [0, span.thread, part], title, span);

  let kernels = 0;
  for (const row of profile.rows) {
    row.colour = LIST_COLOURS[row.list] ?? KERNEL_COLOURS[kernels++ % KERNEL_COLOURS.length];
    row.spans = [];
    for (let at = 0; at < row.activities.length; at += FIELDS) {
      const [start, duration, thread, stream, bytes, delay, launchTime, geometry] = row.activities.slice(at, at + FIELDS);
      const span = { row, start, end: start + duration, thread, bytes, geometry: profile.geometries[geometry] };
      row.spans.push(span);
      if (row.list === "ranges") addToThread(0, "Ranges", span);
      else if (!row.device) addToThread(1, "Host", span);
      else if (row.device === "cpu") add("cpu", [1, 0, 0], "cpu", span);
      else add(`${row.device} ${stream}`, [2, Number(row.device.split(":")[1]), stream], `${row.device} stream ${stream}`, span);

      if (launchTime < 0) continue;
      span.launch = { row, start: start - delay, end: start - delay + launchTime, thread, work: span };
      addToThread(2, "Launches", span.launch);
    }
  }

  const ordered = [...tracks.values()].sort((a, b) => a.rank.map((n, i) => n - b.rank[i]).find(Boolean) ?? 0);
  const threads = [...new Set(ordered.filter(({ rank }) => rank[0] === 0).map(({ rank }) => rank[1]))];
  return ordered.map(({ rank, title, spans }) => ({
    title: rank[0] === 0 && threads.length > 1 ? `${title}, thread ${threads.indexOf(rank[1]) + 1}` : title,
    isDevice: rank[0] > 0,
    lanes: intoLanes(spans),
  }));
}

const tracks = layOut();

// The index of a lane's first span that ends at `time` or later.
function firstReaching({ spans }, time) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function scaled(value, units, digits = 3) {
  const step = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(value || 1) / 3)));
  return `${Number((value / 1000 ** step).toPrecision(digits))} ${units[step]}`;
}

const timeText = (time, digits) => scaled(time, ["ns", "µs", "ms", "s"], digits);
const bytesText = (bytes) => scaled(bytes, ["B", "kB", "MB", "GB", "TB"]);

function describe(hit) {
  const { row, start, end, bytes, geometry, launch } = hit.work ?? hit;
  const lines = [`${timeText(end - start)}, from ${timeText(start, 6)}`];
  if (bytes && end > start) lines.push(`${bytesText(bytes)} at ${Number((bytes / (end - start)).toPrecision(3))} GB/s`);
  if (launch) lines.push(`began ${timeText(start - launch.start)} after its launch, which took ${timeText(launch.end - launch.start)}`);
  if (geometry.grid) {
    lines.push(`grid ${geometry.grid.join("×")}, block ${geometry.block.join("×")}, ` +
               `${geometry.registers} registers, ${bytesText(geometry.shared_bytes)} shared`);
  }
  return [...lines, row.tags.join(", "), row.line].filter(Boolean).join("\n");
}
