// Draws the charts with Plotly. Each function gives traces and a layout, or a sentence that says why it is empty.
(() => {
  const data = JSON.parse(document.getElementById("data").textContent).charts;
  const limits = data.limits[0] ?? {};
  const UNBUILT = "The last build did not get this far.";

  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const column = (rows, name) => rows.map((row) => row[name]);
  const number = (value) => value.toLocaleString("en");
  const percentAxis = { tickformat: ".0%", hoverformat: ".1%", range: [-0.04, 1.04] };

  // Counts have no ticks between whole numbers.
  const countAxis = (title, values) => ({
    title: { text: title },
    rangemode: "tozero",
    tickformat: ",d",
    ...(Math.max(...values) < 6 && { dtick: 1 }),
  });

  const line = (name, shade, x, y) => ({ name, x, y, mode: "lines+markers", line: { color: colour(shade) } });

  const intervals = (rows, rate, low, high) => ({
    array: rows.map((row) => row[high] - row[rate]),
    arrayminus: rows.map((row) => row[rate] - row[low]),
    thickness: 1,
    width: 3,
  });

  const guide = (ends, text) => ({
    type: "line",
    line: { color: colour("quiet"), width: 1, dash: "dot" },
    label: { text, textposition: "end", textangle: 0, xanchor: "center", yanchor: "bottom", font: { size: 11 } },
    ...ends,
  });

  function thresholdGuide() {
    const x = limits.merge_threshold;
    return x ? [guide({ x0: x, x1: x, yref: "paper", y0: 0, y1: 1 }, "threshold")] : [];
  }

  function funnel(rows) {
    if (!rows.length) return UNBUILT;
    const candidates = rows[0].pairs_in;
    if (!candidates) return "No pair of chunks was close enough to compare.";
    const accepted = rows.at(-1).pairs_decided;
    const steps = rows.slice(0, -1);
    const names = steps.map((row) => row.step);
    const left = steps.map((row) => row.pairs_in - row.pairs_decided);
    const bars = (name, shade, y, x, base) => ({
      type: "bar", orientation: "h", name, y, x, base, customdata: x,
      marker: { color: colour(shade) }, hovertemplate: "%{y}: %{customdata:,}",
    });
    const label = (y, x, text) => ({ x, y, text, xanchor: "left", showarrow: false });
    return {
      traces: [
        { ...bars("pairs", "accent", ["candidates", "accepted"], [candidates, accepted], 0), showlegend: false },
        bars("kept apart", "bar", names, steps.map((row) => row.pairs_decided - row.pairs_to_review),
          steps.map((row, index) => left[index] + row.pairs_to_review)),
        bars("sent to review", "warm", names, column(steps, "pairs_to_review"), left),
      ],
      layout: {
        barmode: "overlay",
        height: Math.max(320, 19 * rows.length + 50),
        xaxis: { visible: false, range: [0, candidates * 1.25] },
        yaxis: {
          type: "category", categoryarray: ["candidates", ...names, "accepted"], autorange: "reversed",
          dtick: 1, showgrid: false, ticklabelstandoff: 6,
        },
        annotations: [
          label("candidates", candidates, number(candidates)),
          ...steps.map((row) => label(row.step, row.pairs_in, number(-row.pairs_decided || 0).replace("-", "−"))),
          label("accepted", accepted, number(accepted)),
        ],
      },
    };
  }

  function bands(rows) {
    if (!rows.length) return UNBUILT;
    if (!rows.some((row) => row.population || row.labelled)) return "There is no pair for a threshold to decide.";
    const x = rows.map((row) => String(row.band_lower));
    const pairs = column(rows, "population");
    const traces = [{ type: "bar", name: "pairs", x, y: pairs, marker: { color: colour("bar") } }];
    const layout = {
      xaxis: { type: "category", title: { text: "lower edge of the band" } },
      yaxis: countAxis("pairs", pairs),
    };
    if (!rows.some((row) => row.labelled)) return { traces, layout, note: "Duplicate rates need labels." };
    traces.push({
      ...line("duplicate rate", "accent", x, column(rows, "duplicate_rate")),
      mode: "markers",
      marker: { color: colour("accent"), size: 8 },
      cliponaxis: false,
      error_y: intervals(rows, "duplicate_rate", "duplicate_rate_low", "duplicate_rate_high"),
      yaxis: "y2",
    });
    const yaxis = { ...layout.yaxis, showgrid: false, range: [0, 1.25 * Math.max(1, ...pairs)] };
    const yaxis2 = {
      ...percentAxis, range: [0, 1.04], overlaying: "y", side: "right", tickmode: "linear", dtick: 0.25,
    };
    return { traces, layout: { ...layout, yaxis, yaxis2 } };
  }

  function errors(rows) {
    if (!rows.length) return UNBUILT;
    if (rows.every((row) => row.false_merge_rate === null)) return "Error rates are unknown until pairs are labelled.";
    const rate = (name, shade, kind) => ({
      ...line(name, shade, column(rows, "cutoff"), column(rows, `${kind}_rate`)),
      error_y: intervals(rows, `${kind}_rate`, `${kind}_low`, `${kind}_high`),
    });
    return {
      traces: [rate("false merges", "warm", "false_merge"), rate("false misses", "accent", "false_miss")],
      layout: { xaxis: { title: { text: "cutoff" } }, yaxis: percentAxis, shapes: thresholdGuide() },
    };
  }

  function residuals(rows) {
    if (!rows.length) return data.funnel.length ? "Boilerplate moved no pair's score." : UNBUILT;
    const points = (name, shade, some) => ({
      name, x: column(some, "raw_score"), y: column(some, "residual_score"),
      mode: "markers", marker: { color: colour(shade), size: 5, opacity: 0.6 },
    });
    const lowest = Math.min(...column(rows, "raw_score"));
    return {
      traces: [
        points("score holds", "accent", rows.filter((row) => !row.is_over)),
        points(`drops over ${limits.max_score_drop ?? "the limit"}`, "warm", rows.filter((row) => row.is_over)),
      ],
      layout: {
        xaxis: { title: { text: "raw score" } },
        yaxis: { title: { text: "score without boilerplate" } },
        shapes: [guide({ x0: lowest, y0: lowest, x1: 1, y1: 1 }, "")],
      },
      note: rows[0].total > rows.length && `A sample of ${number(rows.length)} of ${number(rows[0].total)} pairs.`,
    };
  }

  function components(rows) {
    if (!rows.length) return UNBUILT;
    const [x, before] = [column(rows, "cutoff"), column(rows, "largest_before_rules")];
    if (!before.some(Boolean)) return "No two different texts are close enough to be linked.";
    return {
      traces: [
        { ...line("before the rules", "warm", x, before), marker: { size: 10 } },
        line("after the rules", "accent", x, column(rows, "largest_after_rules")),
      ],
      layout: {
        xaxis: { title: { text: "cutoff" } }, yaxis: countAxis("distinct texts", before), shapes: thresholdGuide(),
      },
    };
  }

  function history(rows) {
    if (!rows.length) return "No run has been published.";
    const series = [
      ["documents dropped", "accent", "documents_dropped"],
      ["chunks dropped", "bar", "chunks_dropped"],
      ["pairs in review", "warm", "review_pairs"],
    ];
    const x = column(rows, "run_id");
    const traces = series.map(([name, shade, key]) => line(name, shade, x, column(rows, key)));
    const counts = traces.flatMap((trace) => trace.y);
    if (!counts.some(Boolean)) return "No run has dropped anything or left it for review.";
    // A line needs several runs to say anything.
    const isShort = rows.length < 6;
    const asBars = (trace) => ({
      type: "bar", name: trace.name, x, y: trace.y, marker: trace.line,
      texttemplate: "%{y:,}", textposition: "outside", cliponaxis: false,
    });
    return {
      traces: isShort ? traces.map(asBars) : traces,
      layout: {
        bargap: rows.length === 1 ? 0.6 : 0.3,
        xaxis: { title: { text: "run" }, tickformat: "d", ...(isShort && { type: "category" }) },
        yaxis: countAxis("", counts),
      },
      note: rows[0].total > rows.length && `The last ${rows.length} of ${number(rows[0].total)} runs.`,
    };
  }

  function draw(name, describe) {
    const figure = document.getElementById(name);
    const plot = figure.querySelector(".plot");
    const chart = describe(data[name]);
    if (typeof chart === "string") {
      plot.classList.add("empty");
      plot.textContent = chart;
      return;
    }
    const axis = { gridcolor: colour("line"), zeroline: false, fixedrange: true, automargin: true };
    const layout = {
      height: 320,
      margin: { t: 40, r: 8, b: 8, l: 8 },
      paper_bgcolor: colour("card"),
      plot_bgcolor: colour("card"),
      font: { family: "system-ui, sans-serif", size: 12, color: colour("quiet") },
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1.06, yanchor: "bottom" },
      showlegend: chart.traces.length > 1,
      dragmode: false,
      ...chart.layout,
      xaxis: { ...axis, showgrid: false, ticklabelstandoff: 4, ...chart.layout.xaxis },
      yaxis: { ...axis, ...chart.layout.yaxis },
      ...(chart.layout.yaxis2 && { yaxis2: { ...axis, ...chart.layout.yaxis2 } }),
    };
    plot.style.height = `${layout.height}px`;
    Plotly.react(plot, chart.traces, layout, { displayModeBar: false, responsive: true });
    if (chart.note && !figure.querySelector(".quiet")) {
      figure.append(Object.assign(document.createElement("p"), { className: "quiet", textContent: chart.note }));
    }
  }

  // Each step of the funnel leads to the model that makes its decision.
  function linkSteps(rows) {
    if (!rows[0]?.pairs_in) return;
    const links = Object.assign(document.createElement("p"), { className: "steps", textContent: "Decided in" });
    for (const name of new Set(column(rows.filter((row) => row.pairs_decided), "decided_in"))) {
      const href = `docs.html#!/model/model.neardup.${name}`;
      links.append(Object.assign(document.createElement("a"), { className: "model", href, textContent: name }));
    }
    document.getElementById("funnel").append(links);
  }

  function drawAll() {
    for (const [name, describe] of Object.entries({ funnel, bands, errors, residuals, components, history })) {
      draw(name, describe);
    }
  }

  drawAll();
  linkSteps(data.funnel);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
})();
