// The searchable lists of merges and of held pairs.
(() => {
  const { browser: lists, index, option } = JSON.parse(document.getElementById("data").textContent);
  const [search, coverage, shown, more, indexCoverage, others] =
    ["search", "coverage", "entries", "more", "index-coverage", "others"].map((id) => document.getElementById(id));
  const findAnywhere = index ? searchIndex(index) : async () => [];
  const views = entryViews(option);
  const PAGE = 10;
  const NOUNS = {
    document: "dropped documents",
    chunk: "chunks dropped from kept documents",
    review: "held pairs",
  };

  let current = "document";
  let waiting = [];
  let turn = 0;

  const number = (value) => value.toLocaleString("en");
  const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

  function searchable(entry) {
    const joined = (pieces) => (pieces ?? []).filter(([, kind]) => kind !== "gap").map(([piece]) => piece).join("");
    const { id, title, other_id: otherId, other_title: otherTitle, kind, reason, excerpt, diff } = entry;
    const parts = [id, title, otherId, otherTitle, kind, reason, excerpt, joined(diff?.a), joined(diff?.b)];
    return (entry.searchable ??= parts.join("\n").toLowerCase());
  }

  // An entry shows only part of its texts, so it also matches when the index finds either side.
  function matches(name, words, found) {
    const ranks = new Map(found.filter(({ level }) => name === "review" || level === name).map(({ id, rank }) => [id, rank]));
    const rank = (entry) => Math.min(ranks.get(entry.id) ?? 3, ranks.get(entry.other_id) ?? 3);
    return lists[name].entries
      .filter((entry) => rank(entry) < 3 || words.every((word) => searchable(entry).includes(word)))
      .sort((a, b) => rank(a) - rank(b));
  }

  function describeCoverage(isSearch) {
    const { total, entries, is_missing: isMissing } = lists[current];
    if (isMissing) return "The last build did not get this far.";
    if (!total) return `There are no ${NOUNS[current]}.`;
    return [
      isSearch && !waiting.length ? "Nothing in this list matches." : "",
      entries.length < total
        ? `This list holds ${number(entries.length)} of ${number(total)} ${NOUNS[current]}. The rest are left out for ` +
          `size; “neardup explain ${option} ID” answers for any of them.`
        : "",
    ].join(" ");
  }

  function showMore() {
    const opened = history.state?.opened ?? [0];
    const first = shown.childElementCount;
    shown.append(...waiting.splice(0, PAGE).map((entry, at) => views.listed(entry, current, opened.includes(first + at))));
    more.hidden = !waiting.length;
    more.textContent = `Show more (${number(waiting.length)} left)`;
  }

  function showOthers(found) {
    const [items, texts] = [index?.items ?? [0, 0], index?.texts ?? [0, 0]];
    indexCoverage.textContent = [
      found.length ? `${number(found.length)} more in the corpus${found.length > PAGE ? `; here are ${PAGE}` : ""}.` : "",
      items[0] < items[1] || texts[0] < texts[1]
        ? `For size, the search covers only ${number(items[0])} of ${number(items[1])} ids and titles, and ` +
          `${number(texts[0])} of ${number(texts[1])} texts.`
        : "",
    ].join(" ");
    others.replaceChildren(...found.slice(0, PAGE).map(views.indexed));
  }

  function press(countOf) {
    for (const button of document.querySelectorAll("#lists button")) {
      button.setAttribute("aria-pressed", button.dataset.list === current);
      button.querySelector("span").textContent = number(countOf(button.dataset.list));
    }
  }

  // Someone who looks for something need not know which list has it, so without `list` the first that does is shown.
  async function showList(list) {
    const [own, words] = [++turn, wordsOf(search.value)];
    const found = words.length ? await findAnywhere(words) : [];
    if (own !== turn) return;
    const matching = Object.fromEntries(Object.keys(lists).map((name) => [name, matches(name, words, found)]));
    current = list ?? [current, ...Object.keys(lists)].find((name) => matching[name].length) ?? current;
    press((name) => (words.length ? matching[name].length : lists[name].total));
    const listed = new Set(matching[current].flatMap((entry) => [entry.id, entry.other_id]));
    waiting = matching[current];
    coverage.textContent = describeCoverage(words.length);
    shown.replaceChildren();
    do showMore(); while (waiting.length && shown.childElementCount < (history.state?.count ?? 0));
    showOthers(found.filter(({ id }) => !listed.has(id)));
  }

  // The one merge that a link names. It may be left out of the lists, or be gone in a later run's report.
  async function showMerge(list, id) {
    const own = ++turn;
    const levels = list ? [list] : ["document", "chunk"];
    current = levels.find((name) => lists[name].entries.some((entry) => entry.id === id)) ?? levels[0];
    const entry = lists[current].entries.find((each) => each.id === id);
    const item = !entry && (await findAnywhere(wordsOf(id))).find((each) => each.id === id && levels.includes(each.level));
    if (own !== turn) return;
    press((name) => lists[name].total);
    shown.replaceChildren(...(entry ? [views.listed(entry, current, true)] : item ? [views.indexed(item)] : []));
    const said = entry || item ? "This is the one that your link names." : `This report has no merge of ${id}.`;
    coverage.replaceChildren(`${said} `, Object.assign(document.createElement("a"), {
      href: `#list=${current}`, textContent: "Show them all",
    }));
    more.hidden = true;
    showOthers([]);
  }

  // The address holds the list and the search, and the history entry what is open, so that Back restores all of it.
  function visit(list) {
    const isTyping = !list;
    const address = `#${new URLSearchParams({ ...(list && { list }), q: search.value })}`;
    history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", address);
    showList(list);
  }

  function remember() {
    const opened = [...shown.children].flatMap((view, at) => (view.open ? [at] : []));
    history.replaceState({ ...history.state, opened, count: shown.childElementCount }, "");
  }

  async function followAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const isNew = !history.state && ["list", "q", "merge"].some((key) => address.has(key));
    const list = Object.hasOwn(lists, address.get("list")) ? address.get("list") : undefined;
    search.value = address.get("q") ?? "";
    current = "document";
    await (address.has("merge") ? showMerge(list, address.get("merge")) : showList(list));
    if (isNew) document.getElementById("groups").scrollIntoView();
  }

  search.addEventListener("input", () => visit());
  for (const button of document.querySelectorAll("[data-list]")) {
    button.addEventListener("click", () => visit(button.dataset.list));
  }
  more.addEventListener("click", () => {
    showMore();
    remember();
  });
  shown.addEventListener("toggle", remember, { capture: true });
  window.addEventListener("popstate", followAddress);
  followAddress();
})();
