// Each function describes a chart for plot.js, or gives a sentence that says why it is empty.
(() => {
  const data = JSON.parse(document.getElementById("data").textContent).charts;
  const limits = data.limits[0] ?? {};
  const UNBUILT = "The last build did not get this far.";

  const number = (value) => value.toLocaleString("en");
  const points = (rows, ...columns) => rows.map((row) => columns.map((name) => row[name]));
  const threshold = limits.merge_threshold;
  const thresholdGuides = threshold ? [{ name: "threshold", x: [threshold, threshold] }] : [];

  // A bar for each step that stopped a pair. Its name leads to the model that makes the decision.
  function drawFunnel(rows, width) {
    const [all, accepted] = [rows[0].pairs_in, rows.at(-1).pairs_decided];
    const steps = rows.slice(0, -1).map((row) => ({
      name: row.step,
      model: row.decided_in,
      start: row.pairs_in - row.pairs_decided,
      parts: [["warm", row.pairs_to_review], ["bar", row.pairs_decided - row.pairs_to_review]],
      label: `−${number(row.pairs_decided)}`,
    }));
    const whole = (name, pairs) => ({ name, start: 0, parts: [["accent", pairs]], label: number(pairs) });
    const bars = [whole("candidates", all), ...steps, whole("accepted", accepted)];
    const [left, pitch] = [140, 24];
    const at = (pairs) => left + ((width - left - 70) * pairs) / all;
    const svg = shape("svg", { viewBox: `0 0 ${width} ${pitch * bars.length}` });
    bars.forEach(({ name, model, start, parts, label }, place) => {
      const y = pitch * (place + 0.5);
      const title = shape("text", { x: left - 8, y, class: "end" }, name);
      svg.append(model ? shape("a", { href: `docs.html#!/model/model.neardup.${model}` }, title) : title);
      for (const [colour, pairs] of parts.filter((part) => part[1])) {
        const box = { x: at(start), y: y - 8, width: Math.max(1, at(pairs) - left), height: 16 };
        svg.append(shape("g", { class: "series", style: `color: var(--${colour})` }, shape("rect", box)));
        start += pairs;
      }
      svg.append(shape("text", { x: at(start) + 5, y }, label));
    });
    return svg;
  }

  function funnel(rows) {
    if (!rows.length) return UNBUILT;
    if (!rows[0].pairs_in) return "No pair of chunks was close enough to compare.";
    return {
      series: [{ name: "kept apart", colour: "bar" }, { name: "held for review", colour: "warm" }],
      draw: (_, width) => drawFunnel(rows, width),
    };
  }

  function bands(rows) {
    if (!rows.length) return UNBUILT;
    if (!rows.some((row) => row.population || row.labelled)) return "There is no pair for a threshold to decide.";
    const axes = { x: ["category", "lower edge of the band"], y: ["count", "pairs"] };
    const pairs = { name: "pairs", colour: "bar", form: "bars", points: points(rows, "band_lower", "population") };
    if (!rows.some((row) => row.labelled)) return { ...axes, series: [pairs], note: "Duplicate rates need labels." };
    const rates = points(rows, "band_lower", "duplicate_rate", "duplicate_rate_low", "duplicate_rate_high");
    return { ...axes, series: [pairs, { name: "duplicate rate", colour: "accent", isRight: true, points: rates }] };
  }

  function errors(rows) {
    if (!rows.length) return UNBUILT;
    if (rows.every((row) => row.false_merge_rate === null)) return "Error rates are unknown until pairs are labelled.";
    const rate = (name, colour, kind) =>
      ({ name, colour, form: "line", points: points(rows, "cutoff", `${kind}_rate`, `${kind}_low`, `${kind}_high`) });
    return {
      x: ["score", "threshold"],
      y: ["share", ""],
      series: [rate("false merges", "warm", "false_merge"), rate("false misses", "accent", "false_miss")],
      guides: thresholdGuides,
    };
  }

  function residuals(rows) {
    if (!rows.length) return data.funnel.length ? "Boilerplate moved no pair's score." : UNBUILT;
    const cloud = (name, colour, some) =>
      ({ name, colour, radius: 2, points: points(some, "raw_score", "residual_score") });
    const diagonal = [Math.min(...rows.map((row) => row.raw_score)), 1];
    return {
      x: ["score", "raw score"],
      y: ["score", "score without boilerplate"],
      series: [
        cloud("score holds", "accent", rows.filter((row) => !row.is_over)),
        cloud(`drops over ${limits.max_score_drop ?? "the limit"}`, "warm", rows.filter((row) => row.is_over)),
      ],
      guides: [{ x: diagonal, y: diagonal }],
      note: rows[0].total > rows.length && `A sample of ${number(rows.length)} of ${number(rows[0].total)} pairs.`,
    };
  }

  function components(rows) {
    if (!rows.length) return UNBUILT;
    if (!rows.some((row) => row.largest_before_rules)) return "No two different texts are close enough to be linked.";
    const largest = (when, colour, radius) =>
      ({ name: `${when} the rules`, colour, radius, form: "line", points: points(rows, "cutoff", `largest_${when}_rules`) });
    return {
      x: ["score", "threshold"],
      y: ["count", "distinct texts"],
      series: [largest("before", "warm", 5), largest("after", "accent", 3)],
      guides: thresholdGuides,
    };
  }

  function history(rows) {
    if (!rows.length) return "No run has been published.";
    // A line needs several runs to say anything.
    const form = rows.length < 6 ? "bars" : "line";
    const series = [
      ["documents dropped", "accent", "documents_dropped"],
      ["chunks dropped", "bar", "chunks_dropped"],
      ["pairs of chunks held", "warm", "review_pairs"],
    ].map(([name, colour, column]) => ({ name, colour, form, points: points(rows, "run_id", column) }));
    if (!series.some((each) => each.points.some(([, count]) => count))) {
      return "No run has dropped or held anything.";
    }
    const note = rows[0].total > rows.length && `The last ${rows.length} of ${number(rows[0].total)} runs.`;
    return { x: ["category", "run"], y: ["count", ""], series, note };
  }

  const html = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

  for (const [name, describe] of Object.entries({ funnel, bands, errors, residuals, components, history })) {
    const box = document.querySelector(`#${name} .plot`);
    const chart = describe(data[name]);
    if (typeof chart === "string") {
      box.classList.add("empty");
      box.textContent = chart;
      continue;
    }
    const legend = html("p", "legend quiet", "");
    for (const each of chart.series) {
      legend.appendChild(html("span", "", each.name)).style.setProperty("--swatch", `var(--${each.colour})`);
    }
    box.before(legend);
    if (chart.note) box.after(html("p", "quiet", chart.note));
    // Drawn at its true width, so that the text keeps its size on a phone.
    const draw = () => box.replaceChildren((chart.draw ?? plot)(chart, Math.max(box.clientWidth, 280)));
    draw();
    window.addEventListener("resize", draw);
  }
})();
