// Completes dbt's manifest and catalog from the last build, and adds a bar that leads from a dropped id to its SQL.
(() => {
  const [manifest, build] = ["manifest", "build"].map((id) => JSON.parse(document.getElementById(id).textContent));
  const catalog = { metadata: manifest.metadata, nodes: {}, sources: {} };
  const models = new Map();
  const SHOWN = 8;

  for (const kind of ["nodes", "sources"]) {
    for (const [id, node] of Object.entries(manifest[kind])) {
      const table = node.identifier ?? node.alias;
      if (node.resource_type === "model") {
        models.set(node.name, id);
        node.compiled_code = build.code[table];
      }
      if (!Object.hasOwn(build.columns, table)) continue;
      catalog[kind][id] = {
        unique_id: id,
        metadata: { name: table, schema: node.schema, type: node.config.materialized === "view" ? "VIEW" : "BASE TABLE" },
        columns: Object.fromEntries(build.columns[table].map((column) => [column.name, column])),
        stats: {},
      };
    }
  }
  window.neardup = { manifest, catalog };

  // Users' text enters the page only as text nodes.
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const modelLink = (name) => (models.has(name) ? element("a", { href: `#!/model/${models.get(name)}` }, name) : name);
  const links = (names) => names.flatMap((name) => [", ", modelLink(name)]).slice(1);
  const reportLink = (key, id) => element("a", { href: `report.html#${new URLSearchParams({ [key]: id })}` }, id);

  const signalText = ({ signal, contribution }) => `${signal} ${contribution.toFixed(2)}`;

  function mergeView([id, explanation, keeper, keeperReason, decidedIn, passed, waived, excuses, signals]) {
    const facts = [
      ["Keeper", [reportLink("q", keeper), `, because ${keeperReason}: `, modelLink("keeper_reasons")]],
      ["Decided in", [modelLink(decidedIn)]],
      ...(excuses ?? []).map((each) => ["Excused by", [modelLink(each.excuse), ` (${each.difference_count}): ${each.example}`]]),
      ["Top signals", signals?.length ? [`${signals.map(signalText).join(", ")}: `, modelLink("signal_contributions")] : []],
      ["Rules passed", links(passed ?? [])],
      ["Rules waived", links(waived ?? [])],
      ["Both texts", [reportLink("merge", id), " in the report"]],
    ].filter(([, value]) => value.length);
    const rows = facts.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, ...value)]);
    return [element("p", {}, explanation), element("dl", {}, ...rows)];
  }

  const input = element("input", { type: "search", placeholder: "Why was this id dropped?", ariaLabel: "A dropped id" });
  const answer = element("div", { id: "neardup-answer", role: "status" });
  let merges = null;

  function choice([id]) {
    const button = element("button", { type: "button" }, id);
    button.addEventListener("click", () => {
      input.value = id;
      explain();
    });
    return button;
  }

  async function explain() {
    const rows = await (merges ??= unpackRows(build.merges.packed));
    const asked = input.value.trim();
    const near = asked ? rows.filter(([id]) => id.toLowerCase().includes(asked.toLowerCase())) : [];
    const match = near.find(([id]) => id === asked);
    const { listed, total } = build.merges;
    const scope = listed < total ? `None of the ${listed} of ${total} dropped ids that fit in this page` : "No dropped id";
    answer.hidden = !asked;
    if (match) answer.replaceChildren(...mergeView(match));
    else if (near.length) answer.replaceChildren(...near.slice(0, SHOWN).map(choice));
    else answer.replaceChildren(`${scope} matches. “neardup explain ${build.option} ID” answers for any id.`);
  }

  document.addEventListener("DOMContentLoaded", () => {
    const menu = element("button", { type: "button", id: "neardup-menu" }, "Models");
    menu.addEventListener("click", () => document.body.classList.toggle("neardup-shows-menu"));
    const bar = element("div", { id: "neardup-bar" }, menu, input, element("a", { href: "report.html" }, "Report"));
    document.body.append(bar, answer);
    answer.hidden = true;
    for (const name of ["input", "focus"]) input.addEventListener(name, explain);
    answer.addEventListener("click", (event) => { answer.hidden = event.target.matches("a"); });
    document.addEventListener("keydown", (event) => { if (event.key === "Escape") answer.hidden = true; });
    window.addEventListener("hashchange", () => document.body.classList.remove("neardup-shows-menu"));
    input.value = new URLSearchParams(location.search).get("id") ?? "";
    if (input.value) explain();
  });
})();
