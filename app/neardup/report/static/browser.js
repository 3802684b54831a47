// The searchable lists of groups. Users' text enters the page only as text nodes.
(() => {
  const { browser: lists, index, option } = JSON.parse(document.getElementById("data").textContent);
  const [search, coverage, shown, more, indexCoverage, others] =
    ["search", "coverage", "entries", "more", "index-coverage", "others"].map((id) => document.getElementById(id));
  const findAnywhere = index && searchIndex(index);
  const PAGE = 20;
  const SIGNALS = 8;
  const NOUNS = {
    document: "dropped documents",
    chunk: "chunks dropped from kept documents",
    review: "pairs in review",
  };

  let current = "document";
  let waiting = [];

  const number = (value) => value.toLocaleString("en");

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
  }

  function modelLink(name) {
    const link = element("a", "model", name);
    link.href = `docs.html#!/model/model.neardup.${encodeURIComponent(name)}`;
    return link;
  }

  function explainCommand(...ids) {
    const quoted = ids.map((id) => (/^[\w@%+=:,./-]+$/.test(id) ? id : `'${id.replaceAll("'", `'"'"'`)}'`));
    const guard = ids.some((id) => id.startsWith("-")) ? ["--"] : [];
    return element("code", "", ["neardup explain", option, ...guard, ...quoted].join(" "));
  }

  function side(role, id, pieces) {
    const text = element("div", "text", ...pieces.map(([piece, kind]) =>
      kind === "same" ? piece : element(kind === "changed" ? "mark" : "span", kind, piece)));
    text.dir = "auto";
    const name = role ? [element("p", "name", element("b", "", role), element("span", "id", id))] : [];
    return element("div", "side", ...name, text);
  }

  // Each field of a record has a row of its own, so that its two values stand side by side.
  function byField(pieces) {
    const rows = [[]];
    for (const piece of pieces) {
      if (piece[1] === "field" && rows.at(-1).length) rows.push([]);
      rows.at(-1).push(piece);
    }
    return rows;
  }

  function excuseView({ excuse, difference_count: count, example }) {
    const covered = count > 1 ? ` excuses ${number(count)} differences, such as ` : " excuses ";
    return element("li", "", modelLink(excuse), covered, element("bdi", "", example));
  }

  function signalsView(signals) {
    const largest = Math.abs(signals[0].contribution) || 1;
    const rows = signals.slice(0, SIGNALS);
    const rest = signals.slice(SIGNALS).reduce((sum, { contribution }) => sum + contribution, 0);
    if (signals.length > SIGNALS) rows.push({ signal: `${signals.length - SIGNALS} others`, contribution: rest });
    const view = element("div", "signals quiet");
    for (const { signal, contribution } of rows) {
      const bar = element("span", contribution < 0 ? "bar against" : "bar");
      bar.style.width = `${Math.min(100, (100 * Math.abs(contribution)) / largest)}%`;
      view.append(element("span", "", signal), element("span", "n", contribution.toFixed(2)), bar);
    }
    const caption = element("p", "quiet", "What each signal added to the log-odds. ", modelLink("signal_contributions"));
    return element("div", "", caption, view);
  }

  function memberView(entry, member) {
    const isReview = current === "review";
    const view = element("div", "member", element(
      "p", "", element("b", "", isReview ? "In review: " : "Dropped: "), `${member.reason}. `,
      modelLink(member.decided_in),
    ));
    if (!isReview) {
      view.append(element(
        "p", "quiet", `Since run ${member.first_run_id}. The keeper stays because ${member.keeper_reason}. `,
        modelLink("keeper_reasons"), " ",
        Object.assign(element("a", "", "Its rules and their SQL"), { href: `docs.html?${new URLSearchParams({ id: member.id })}` }),
      ));
    }
    if (member.excuses?.length) view.append(element("ul", "excuses quiet", ...member.excuses.map(excuseView)));
    if (member.signals?.length) view.append(signalsView(member.signals));
    const [first, second] = isReview ? ["One", "Other"] : ["Kept", "Dropped"];
    if (member.diff) {
      const others = byField(member.diff.b);
      byField(member.diff.a).forEach((pieces, row) => {
        const sides = [side(!row && first, entry.id, pieces), side(!row && second, member.id, others[row])];
        view.append(element("div", "sides", ...sides));
      });
      return view;
    }
    view.append(side(second, member.id, [[member.excerpt, "same"]]));
    if (member.has_differences) {
      const command = isReview ? explainCommand(entry.id, member.id) : explainCommand(member.id);
      view.append(element("p", "quiet", "The diff is left out for size. See it with ", command));
    }
    return view;
  }

  function entryView(entry, isOpen) {
    const [weakest] = entry.members;
    const title = entry.title ? [element("b", "", entry.title)] : [];
    const view = element("details", "", element(
      "summary", "",
      element("span", "name", ...title, element("span", "id", entry.id)),
      element("span", "quiet whole", current === "review" ? "" : `${number(entry.size)} dropped`),
      element("span", "tag", weakest.rung === "exact" ? "exact" : `${weakest.rung} ${weakest.score.toFixed(3)}`),
    ));
    const fill = () => {
      view.append(...entry.members.map((member) => memberView(entry, member)));
      const unlisted = entry.size - entry.members.length;
      if (unlisted) view.append(element("p", "member quiet", `${number(unlisted)} more are left out for size.`));
    };
    if (isOpen) {
      view.open = true;
      fill();
    } else {
      view.addEventListener("toggle", fill, { once: true });
    }
    return view;
  }

  function searchable(entry) {
    const joined = (pieces) => (pieces ?? []).filter(([, kind]) => kind !== "gap").map(([piece]) => piece).join("");
    entry.searchable ??= [
      entry.id,
      entry.title,
      ...entry.members.flatMap(({ id, title, rung, reason, excerpt, diff }) =>
        [id, title, rung, reason, excerpt, joined(diff?.a), joined(diff?.b)]),
    ].join("\n").toLowerCase();
    return entry.searchable;
  }

  const searchWords = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);

  function matches(name) {
    const words = searchWords();
    return lists[name].entries.filter((entry) => words.every((word) => searchable(entry).includes(word)));
  }

  function describeCoverage() {
    const { total, listed, is_missing: isMissing } = lists[current];
    if (isMissing) return "The last build did not get this far.";
    if (!total) return `There are no ${NOUNS[current]}.`;
    return [
      waiting.length ? "" : "Nothing in this list matches.",
      `This list holds ${number(listed)} of ${number(total)} ${NOUNS[current]}.`,
      listed < total ? `The rest are left out for size; “neardup explain ${option} ID” answers for any of them.` : "",
    ].join(" ");
  }

  function showMore() {
    const opened = history.state?.opened ?? [0];
    const first = shown.childElementCount;
    shown.append(...waiting.splice(0, PAGE).map((entry, at) => entryView(entry, opened.includes(first + at))));
    more.hidden = !waiting.length;
    more.textContent = `Show more (${number(waiting.length)} left)`;
  }

  function otherView({ level, id, title, keeper, reason, excerpt }) {
    const text = element("p", "text", excerpt());
    text.dir = "auto";
    return element(
      "div", "card",
      element("p", "name", element("b", "", title ?? ""), element("span", "id", id)),
      element("p", "", keeper ? `This ${level} was dropped for ${keeper}: ${reason}.` : "This document is kept."),
      text,
      element("p", "", explainCommand(id)),
    );
  }

  async function showOthers() {
    const asked = search.value;
    const words = searchWords();
    const listed = new Set(matches(current).flatMap(({ id, members }) => [id, ...members.map((member) => member.id)]));
    const found = findAnywhere && words.length ? (await findAnywhere(words)).filter(({ id }) => !listed.has(id)) : [];
    if (asked !== search.value) return;
    const [items, texts] = [index?.items ?? [0, 0], index?.texts ?? [0, 0]];
    indexCoverage.textContent = [
      found.length ? `${number(found.length)} more in the corpus${found.length > PAGE ? `; here are ${PAGE}` : ""}.` : "",
      items[0] < items[1] || texts[0] < texts[1]
        ? `For size, the search covers only ${number(items[0])} of ${number(items[1])} ids and titles, and ` +
          `${number(texts[0])} of ${number(texts[1])} texts.`
        : "",
    ].join(" ");
    others.replaceChildren(...found.slice(0, PAGE).map(otherView));
  }

  function show() {
    for (const button of document.querySelectorAll("#lists button")) {
      button.setAttribute("aria-pressed", button.dataset.list === current);
      button.querySelector("span").textContent = number(matches(button.dataset.list).length);
    }
    waiting = matches(current);
    coverage.textContent = describeCoverage();
    shown.replaceChildren();
    do showMore(); while (waiting.length && shown.childElementCount < (history.state?.count ?? 0));
    showOthers();
  }

  // The address holds the list and the search, and the history entry what is open, so that Back restores all of it.
  function visit({ isTyping }) {
    const address = `#${new URLSearchParams({ list: current, q: search.value })}`;
    history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", address);
    show();
  }

  function remember() {
    const opened = [...shown.children].flatMap((view, at) => (view.open ? [at] : []));
    history.replaceState({ ...history.state, opened, count: shown.childElementCount }, "");
  }

  // Someone who looks for an id need not know which list has it.
  const firstWithMatches = (name) => [name, ...Object.keys(lists)].find((each) => matches(each).length) ?? name;

  function followAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const isNew = !history.state && (address.has("list") || address.has("q"));
    search.value = address.get("q") ?? "";
    current = Object.hasOwn(lists, address.get("list")) ? address.get("list") : firstWithMatches("document");
    show();
    if (!isNew) return;
    const reveal = () => document.getElementById("groups").scrollIntoView();
    reveal();
    // While the page loads, the charts above have yet to take their room.
    document.addEventListener("DOMContentLoaded", reveal);
  }

  search.addEventListener("input", () => {
    current = firstWithMatches(current);
    visit({ isTyping: true });
  });
  for (const button of document.querySelectorAll("[data-list]")) {
    button.addEventListener("click", () => {
      current = button.dataset.list;
      visit({ isTyping: false });
    });
  }
  more.addEventListener("click", () => {
    showMore();
    remember();
  });
  shown.addEventListener("toggle", remember, { capture: true });
  window.addEventListener("popstate", followAddress);
  followAddress();
})();
