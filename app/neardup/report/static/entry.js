// Shows one merge, or one held pair. Users' text enters the page only as text nodes.
function entryViews(option) {
  const SIGNALS = 8;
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

  const SPACING = { "\n": "↵\n", "\r": "", "\t": "→\t", " ": "·" };
  const visible = (piece) => (piece.trim() ? piece : [...piece].map((each) => SPACING[each] ?? "⍽").join(""));

  function side(role, id, pieces) {
    const text = element("div", "text", ...pieces.map(([piece, kind]) =>
      kind === "same" ? piece : kind === "changed" ? element("mark", kind, visible(piece)) : element("span", kind, piece)));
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

  const link = (text, href) => Object.assign(element("a", "", text), { href });

  function texts(entry, isReview) {
    const [first, second] = isReview ? ["One", "Other"] : ["Kept", "Dropped"];
    const note = (...parts) => element("p", "note", ...parts);
    if (!entry.diff) {
      const command = isReview ? explainCommand(entry.other_id, entry.id) : explainCommand(entry.id);
      return [
        entry.has_differences ? note("The diff is left out for size. See it with ", command) : note("The two texts are identical."),
        side(second, entry.id, [[entry.excerpt, "same"]]),
      ];
    }
    const others = byField(entry.diff.b);
    const rows = byField(entry.diff.a).map((pieces, row) =>
      element("div", "sides", side(!row && first, entry.other_id, pieces), side(!row && second, entry.id, others[row])));
    if ([...entry.diff.a, ...entry.diff.b].some(([, kind]) => kind === "changed")) return rows;
    return [note(entry.is_rewrapped ? "Only the line wrapping differs." : "No word differs in what is shown."), ...rows];
  }

  function body(entry, list) {
    const isReview = list === "review";
    const view = element(
      "div", "member",
      element("p", "", element("b", "", isReview ? "Why it is held: " : "Why it was dropped: "), `${entry.reason}. `,
        modelLink(entry.decided_in)),
      ...texts(entry, isReview),
    );
    if (entry.excuses?.length) view.append(element("ul", "excuses quiet", ...entry.excuses.map(excuseView)));
    if (entry.signals?.length) view.append(signalsView(entry.signals));
    if (isReview) return view;
    const others = entry.group_size > 1 ? `, and stands for ${number(entry.group_size)} dropped ${list}s` : "";
    view.append(
      element("p", "quiet", element("span", "id", entry.other_id), ` is kept because ${entry.keeper_reason}${others}. `,
        modelLink("keeper_reasons")),
      element("p", "quiet", `Dropped since run ${entry.first_run_id} · `,
        link("Link to this merge", `#${new URLSearchParams({ list, merge: entry.id })}`), " · ",
        link("Its rules and their SQL", `docs.html?${new URLSearchParams({ id: entry.id })}`)),
    );
    return view;
  }

  function listed(entry, list, isOpen) {
    const name = entry.title || entry.other_title;
    const pair = element("span", "quiet", element("span", "id", entry.id), list === "review" ? " and " : ", a copy of ",
      element("span", "id", entry.other_id));
    const summary = element("summary", "", element("span", "name", ...(name ? [element("b", "", name)] : []), pair));
    if (entry.kind) summary.append(element("span", `tag ${entry.kind}`, entry.kind));
    const view = element("details", "", summary);
    view.open = isOpen;
    if (isOpen) view.append(body(entry, list));
    else view.addEventListener("toggle", () => view.append(body(entry, list)), { once: true });
    return view;
  }

  // What only the search index knows.
  function indexed({ level, id, title, keeper, reason, excerpt }) {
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

  return { listed, indexed };
}
