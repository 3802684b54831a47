// Draws bars, lines and points on two axes, as SVG. Colours are the style sheet's.
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// About five round values that span `low` to `high`, at least `finest` apart.
function ticks(low, high, finest) {
  const rough = Math.max((high - low) / 5, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((times) => times * power).find((each) => each >= rough * 0.999);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(1, Math.ceil(high / step - 1e-9) - first) + 1;
  return Array.from({ length: count }, (_, at) => Number(((first + at) * step).toPrecision(10)));
}

const AXES = {
  count: (values) => ({ ticks: ticks(0, Math.max(...values), 1), label: (value) => value.toLocaleString("en") }),
  share: () => ({ ticks: [0, 0.25, 0.5, 0.75, 1], label: (value) => `${Number((100 * value).toFixed(1))}%` }),
  score: (values) => ({
    ticks: ticks(Math.min(...values), Math.max(...values), 0.01), label: (value) => String(Number(value.toFixed(3))),
  }),
  // Each value has a slot of its own.
  category: (values) => ({ ticks: [...new Set(values)], label: String, hasSlots: true }),
};

function axis(kind, values, from, to) {
  const made = AXES[kind](values);
  const [first, last, slot] = [made.ticks[0], made.ticks.at(-1), (to - from) / made.ticks.length];
  const at = made.hasSlots
    ? (value) => from + slot * (made.ticks.indexOf(value) + 0.5)
    : (value) => from + ((to - from) * (value - first)) / (last - first);
  return { ...made, at, slot };
}

// An axis is [kind, title]. A series has a name, a colour, a form (bars, line or points) and points [x, y, low, high].
// With `isRight` it is read on an axis of shares at the right. A guide is a dotted line, upright if it has no `y`.
function plot({ x: [xKind, xTitle], y: [yKind, yTitle], series, guides = [] }, width) {
  series = series.map((each) => ({ ...each, points: each.points.filter(([, y]) => y !== null) }));
  const hasRight = series.some((each) => each.isRight);
  const [left, right, top, bottom] = [64, width - (hasRight ? 44 : 16), 22, 236];
  const values = (some, place) => some.flatMap((each) => each.points.map((point) => point[place]));
  const x = axis(xKind, [...values(series, 0), ...guides.flatMap((each) => each.x)], left, right);
  const ys = [...values(series.filter((each) => !each.isRight), 1), ...guides.flatMap((each) => each.y ?? [])];
  const [y, shares] = [axis(yKind, ys, bottom, top), axis("share", [], bottom, top)];

  const svg = shape("svg", { viewBox: `0 0 ${width} 280`, role: "img" });
  const write = (text, attributes) => svg.append(shape("text", attributes, text));
  for (const tick of y.ticks) {
    svg.append(shape("line", { class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) }));
    write(y.label(tick), { x: left - 6, y: y.at(tick), class: "end" });
  }
  for (const tick of hasRight ? shares.ticks : []) write(shares.label(tick), { x: right + 6, y: shares.at(tick) });
  const every = Math.ceil(36 / x.slot);
  x.ticks.forEach((tick, at) => at % every || write(x.label(tick), { x: x.at(tick), y: bottom + 14, class: "middle" }));
  write(xTitle, { x: (left + right) / 2, y: bottom + 34, class: "middle" });
  write(yTitle, { transform: `translate(8 ${(top + bottom) / 2}) rotate(-90)`, class: "middle" });

  for (const guide of guides) {
    const [y1, y2] = guide.y?.map(y.at) ?? [bottom, top - 6];
    svg.append(shape("line", { class: "guide", x1: x.at(guide.x[0]), x2: x.at(guide.x[1]), y1, y2 }));
    if (guide.name) write(guide.name, { x: x.at(guide.x[1]), y: y2 - 8, class: "middle" });
  }

  const barred = series.filter((each) => each.form === "bars");
  const breadth = Math.min(56, (0.8 * x.slot) / barred.length);
  for (const each of series) {
    const { at, label } = each.isRight ? shares : y;
    const group = shape("g", { class: "series", style: `color: var(--${each.colour})` });
    if (each.form === "line") {
      group.append(shape("polyline", { points: each.points.map((point) => [x.at(point[0]), at(point[1])]).join(" ") }));
    }
    for (const [across, value, low, high] of each.points) {
      const [cx, cy, hasInterval] = [x.at(across), at(value), low != null];
      const interval = hasInterval ? ` (${label(low)} to ${label(high)})` : "";
      const title = shape("title", {}, `${each.name} at ${x.label(across)}: ${label(value)}${interval}`);
      if (hasInterval) group.append(shape("path", { d: `M${cx - 3} ${at(low)}h6h-3V${at(high)}h-3h6` }));
      const start = cx + breadth * (barred.indexOf(each) - barred.length / 2);
      group.append(each.form === "bars"
        ? shape("rect", { x: start, y: cy, width: breadth, height: bottom - cy }, title)
        : shape("circle", { cx, cy, r: each.radius ?? 3.5 }, title));
    }
    svg.append(group);
  }
  return svg;
}
