// The searchable lists of groups. Users' text enters the page only as text nodes.
(() => {
  const lists = JSON.parse(document.getElementById("data").textContent).browser;
  const [search, coverage, shown, more] = ["search", "coverage", "entries", "more"].map((id) =>
    document.getElementById(id));
  const PAGE = 20;
  const NOUNS = {
    document: "dropped documents",
    chunk: "chunks dropped from kept documents",
    review: "pairs in review",
  };

  let current = Object.keys(lists).find((name) => lists[name].entries.length) ?? "document";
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

  function side(role, id, pieces) {
    const text = element("div", "text", ...pieces.map(([piece, kind]) =>
      kind === "same" ? piece : element(kind === "changed" ? "mark" : "span", kind, piece)));
    text.dir = "auto";
    return element("div", "side", element("p", "name", element("b", "", role), element("span", "id", id)), text);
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
        modelLink("keeper_reasons"),
      ));
    }
    const [first, second] = isReview ? ["One", "Other"] : ["Kept", "Dropped"];
    if (member.diff) {
      const sides = [side(first, entry.id, member.diff.a), side(second, member.id, member.diff.b)];
      view.append(element("div", "sides", ...sides));
      return view;
    }
    view.append(side(second, member.id, [[member.excerpt, "same"]]));
    if (member.has_differences) {
      const command = `neardup explain ${isReview ? `${entry.id} ` : ""}${member.id}`;
      view.append(element("p", "quiet", "The diff is left out for size. See it with ", element("code", "", command)));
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

  function matches(name) {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    return lists[name].entries.filter((entry) => words.every((word) => searchable(entry).includes(word)));
  }

  function describeCoverage() {
    const { total, listed, is_missing: isMissing } = lists[current];
    if (isMissing) return "The last build did not get this far.";
    if (!total) return `There are no ${NOUNS[current]}.`;
    return [
      waiting.length ? "" : "Nothing here matches.",
      `This list holds ${number(listed)} of ${number(total)} ${NOUNS[current]}.`,
      listed < total ? "The rest are left out for size; “neardup explain ID” answers for any of them." : "",
    ].join(" ");
  }

  function showMore() {
    const isFirstPage = !shown.childElementCount;
    shown.append(...waiting.splice(0, PAGE).map((entry, index) => entryView(entry, isFirstPage && index === 0)));
    more.hidden = !waiting.length;
    more.textContent = `Show more (${number(waiting.length)} left)`;
  }

  function show() {
    for (const button of document.querySelectorAll("#lists button")) {
      button.setAttribute("aria-pressed", button.dataset.list === current);
      button.querySelector("span").textContent = number(matches(button.dataset.list).length);
    }
    waiting = matches(current);
    coverage.textContent = describeCoverage();
    shown.replaceChildren();
    showMore();
  }

  search.addEventListener("input", () => {
    // Someone who looks for an id need not know which list has it.
    current = [current, ...Object.keys(lists)].find((name) => matches(name).length) ?? current;
    show();
  });
  for (const control of document.querySelectorAll("[data-list]")) {
    control.addEventListener("click", () => {
      current = control.dataset.list;
      show();
    });
  }
  more.addEventListener("click", showMore);
  show();
})();
