// Draws one answer that was given, with the buttons that change it.
import { element, pairView } from "/texts.js";

function button(label, act) {
  const made = element("button", "", label);
  made.addEventListener("click", (event) => event.detail > 1 || act());
  return made;
}

function editor(entry, view, reword) {
  const text = Object.assign(element("textarea"), { value: entry.subject, rows: 2, maxLength: 2000, dir: "auto" });
  text.ariaLabel = "The sentence in the rule";
  const form = element(
    "li", "card padded stack", text,
    element("p", "row", button("Save", () => reword(text.value)), button("Cancel", () => form.replaceWith(view))),
  );
  view.replaceWith(form);
  text.focus();
}

export function entryView(entry, isOwn, { open, withdraw, reword }) {
  const isSentence = entry.level === "clarification";
  const actions = [
    isSentence ? button("Edit", () => editor(entry, view, reword)) : button(isOwn ? "Change" : "Open", open),
  ];
  if (isOwn || isSentence) actions.push(button("Withdraw", withdraw));
  if (entry.answer === "withdrawn") actions.length = 0;
  if (entry.file) {
    const link = element("a", "", "Save as SQL");
    actions.push(Object.assign(link, { href: `/api/cause.sql?key=${entry.key}`, download: entry.file }));
  }
  const when = entry.answered_at ? `, ${entry.answered_at.slice(0, 16)} UTC` : "";
  const view = element(
    "li", "card padded stack",
    element("p", "", element("strong", "", `${entry.answer}: `), element("bdi", "", entry.subject)),
    ...(entry.sides ? [pairView(entry.sides, ["A", "B"])] : []),
    ...(entry.effect ? [element("p", "effect", entry.effect)] : []),
    ...(entry.log?.length ? [element("div", "log quiet", ...entry.log.map((line) => element("p", "", line)))] : []),
    element("p", "row", ...actions, element("span", "quiet", `${entry.level}, by ${entry.labeller}${when}`)),
  );
  return view;
}
