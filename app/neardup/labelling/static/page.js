// Draws the screen that the server sends, and sends back what the person does.
import { entryView } from "/answers.js";
import { counted, element, pairView } from "/texts.js";

const MODES = {
  review: {
    purpose: "Your answer holds in later runs, and enters no error rate.",
    finished: "Nothing is left for you to review",
    invitation: "Review held pairs",
  },
  sample: {
    purpose: "Your labels set the merge threshold and measure its errors.",
    finished: "Nothing is left for you to label",
    invitation: "Label the sample",
  },
  adjudicate: {
    purpose: "The labellers disagree on this pair. Your answer decides it, and does not count toward agreement.",
    finished: "No dispute is open",
    invitation: "Settle disputes",
  },
};
const QUESTIONS = {
  label: "Are these two texts duplicates?",
  cause: "Is this difference harmless?",
  document: "Are these two documents duplicates?",
  chunk: "Are these two chunks duplicates?",
};
const SHORTCUTS = {
  y: '[data-answer="yes"]',
  n: '[data-answer="no"]',
  u: '[data-answer="unsure"]',
  "?": '[data-answer="unsure"]',
  z: "#undo",
  k: "#swap",
  r: "#rebuild",
  escape: "#cancel",
};
// Nobody reads a question this fast, so an answer or an undo within it is the second half of a double tap.
const READING_MS = 450;
const POLLING_MS = 1000;

const one = (selector) => document.querySelector(selector);
const all = (selector) => document.querySelectorAll(selector);
const say = (selector, text) => { one(selector).textContent = text; };
const show = (selector, isShown) => { one(selector).hidden = !isShown; };
const fill = (selector, ...children) => one(selector).replaceChildren(...children.filter(Boolean));

let screen = null;
let place = {};
let drawnMode = null;
let drawnTexts = null;
let question = null;
let keeperId = null;
let wantsSecondOpinions = false;
let latestRequest = 0;
let isSaving = false;
let readingTimer = null;
let pollingTimer = null;

async function request(path, body) {
  const number = ++latestRequest;
  isSaving = Boolean(body);
  document.body.ariaBusy = "true";
  try {
    const response = await fetch(path, body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...place, labeller: screen.labeller, ...body }),
    });
    const content = await (response.ok ? response.json() : response.text());
    if (!response.ok) return showError(content, body?.answer);
    if (number !== latestRequest) return;
    screen = content;
    draw();
    askForForecast();
  } catch {
    showError("neardup has stopped. Start it again; your earlier answers are safe.", body?.answer);
  } finally {
    if (body) isSaving = false;
    if (number === latestRequest) document.body.ariaBusy = "false";
  }
}

// A forecast runs the build's SQL, so it follows the screen, and nobody has to wait for it before they answer.
async function askForForecast() {
  const isMissing = question?.forecast && Object.values(forecastShown()).includes(null);
  const isWanted = screen.is_behind && (screen.mode === "review" || screen.mode === "answers");
  if (!screen.has_forecasts || !(isMissing || isWanted)) return;
  const number = latestRequest;
  const query = new URLSearchParams({ ...place, ...staying(), keeper_id: keeperId ?? "" });
  const content = await fetch(`/api/forecast?${query}`).then((response) => response.json()).catch(() => null);
  if (!content || number !== latestRequest) return;
  screen = { ...content, message: screen.message };
  draw();
  // With no question on screen before, the forecast may have raised one.
  if (question?.forecast && query.get("shown") !== question.key) askForForecast();
}

const isSwapped = () => Boolean(question.swapped) && keeperId === question.documents[1].id;
const forecastShown = () => ({ ...question.forecast, ...(isSwapped() && question.swapped) });
const load = () => request(`/api/screen?${new URLSearchParams(place)}`);
const save = (path, body) => isSaving || request(path, body);
// Only an answer or a move takes a question off the screen. Anything else asks for the same one again.
const staying = () => ({ shown: question?.key ?? "" });
const refresh = () => request(`/api/screen?${new URLSearchParams({ ...place, ...staying() })}`);

function go(next) {
  place = next;
  history.pushState(null, "", `#${new URLSearchParams(place)}`);
  load();
}

function followAddress() {
  place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  load();
}

function showError(text, unsaved) {
  say("#error", unsaved ? `Not saved. ${text}` : text);
  show("#error", true);
  say("#message", "");
}

function draw() {
  const hasMoved = place.mode !== screen.mode;
  if (hasMoved) place = { mode: screen.mode, ...(place.search && { search: place.search }) };
  history.replaceState(null, "", `#${new URLSearchParams(place)}`);
  // A label answers the rule, so it is in view there. Review needs the room for whole documents.
  if (drawnMode !== screen.mode) one(".rule").open = screen.mode !== "review";
  drawnMode = screen.mode;
  const before = question?.key;
  question = screen.is_second_opinion && !wantsSecondOpinions && screen.question.key !== before ? null : screen.question;
  const isNew = question?.key !== before;

  show("#error", false);
  say("#labeller", screen.labeller);
  say("#rule", screen.rule);
  say("#message", screen.message);
  for (const tab of all("[data-mode]")) {
    tab.ariaCurrent = String(tab.dataset.mode === screen.mode);
    const count = screen.counts[tab.dataset.mode];
    Object.assign(tab.querySelector(".count"), { hidden: count === null, textContent: count?.toLocaleString("en") });
  }
  for (const button of all("[data-answer]")) button.disabled = !question;
  one("#undo").disabled = !screen.can_undo;
  show(".rule", question);
  show("#pair", question);
  show("#history", screen.answers);
  show("#finished", !question && !screen.answers);
  fill("#forecast");
  drawLevels();
  drawProgress();
  drawBuild();
  drawLabels();
  drawAgreement();

  if (isNew) keeperId = question?.keeper_id ?? null;
  if (screen.answers) drawAnswers();
  else if (question) drawQuestion();
  else drawFinished();
  if (isNew && question) beginReading();
  if (document.activeElement === document.body || !document.activeElement.checkVisibility()) {
    one("main > :not([hidden]) > h2").focus({ preventScroll: true });
  }
}

function beginReading() {
  const setPaused = (isPaused) => all("[data-answer]").forEach((button) => { button.ariaDisabled = String(isPaused); });
  clearTimeout(readingTimer);
  setPaused(Boolean(screen.message));
  readingTimer = setTimeout(setPaused, READING_MS, false);
  // On a phone, someone who has started answering has read the rule and needs the room for the texts.
  if (screen.message && matchMedia("(max-width: 46rem)").matches) one("#pair").scrollIntoView();
  else window.scrollTo(0, 0);
}

function drawLevels() {
  show("#levels", screen.mode === "review" && !place.key);
  for (const button of all("[data-level]")) {
    const count = screen.levels[button.dataset.level];
    button.querySelector(".count").textContent = count.toLocaleString("en");
    button.disabled = !count;
    button.ariaPressed = String(button.dataset.level === question?.level);
  }
  say("#left-out", [
    screen.left_out && `${counted(screen.left_out, "more question")} will follow as these are settled.`,
    screen.distant && `Not asked: ${counted(screen.distant, "distant chunk pair")}, which labels can settle.`,
  ].filter(Boolean).join(" "));
}

function drawProgress() {
  const total = screen.answers ? 0 : screen.done + screen.counts[screen.mode];
  const { bearing, bearing_done: bearingDone } = screen.labels;
  show("#progress", total);
  one("#progress").max = total || 1;
  one("#progress").value = screen.done ?? 0;
  const parts = [total ? `${screen.done} of ${total} answered` : ""];
  if (question && screen.is_second_opinion) parts[0] = `Second opinions: ${screen.second_opinions} left`;
  if (screen.mode === "sample" && bearing) parts.push(`toward a threshold: ${bearingDone} of ${bearing}`);
  say("#progress-text", parts.filter(Boolean).join(" · "));
}

function drawBuild() {
  const build = screen.rebuild;
  show("#rebuild", build);
  show("#rebuild .count", screen.pending);
  say("#rebuild .count", `${screen.pending} new`);
  const title = build && [
    [build.is_running, "Rebuilding. You can go on answering."],
    [build.has_failed, "The rebuild failed"],
    [!build.is_published, "The last build published nothing, so its effects are not in the kept tables. See its report."],
    [build.output && !screen.pending, "Rebuilt"],
  ].find(([holds]) => holds)?.[1];
  show("#build", title);
  say("#build-title", title ?? "");
  show("#dismiss", build?.output && !build.is_running);
  if (!build) return;
  one("#rebuild").ariaDisabled = String(build.is_running);
  say("#build-output", build.output);
  clearTimeout(pollingTimer);
  if (build.is_running || build.is_unread) pollingTimer = setTimeout(pollBuild, POLLING_MS);
}

async function pollBuild() {
  const build = await fetch("/api/build").then((response) => response.json(), () => null);
  if (build?.is_running || isSaving) {
    say("#build-output", build?.output ?? "");
    pollingTimer = setTimeout(pollBuild, POLLING_MS);
  } else refresh();
}

function drawLabels() {
  const { total, uses, threshold } = screen.labels;
  show("#labels", uses && (screen.mode === "sample" || (screen.answers && total)));
  if (!uses) return;
  say("#labels-total", `${counted(total, "pair")} labelled`);
  fill("#label-uses", ...uses.map(([use, count]) => element("li", "", `${count.toLocaleString("en")} for ${use}`)));
  say("#threshold", `At the last build: ${threshold}`);
}

function drawAgreement() {
  const { round, shared, rows } = screen.agreement;
  const line = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", String(cell ?? ""))));
  show("#agreement", screen.mode === "adjudicate");
  say("#round", `Round ${round}: ${counted(shared, "pair")} answered yes or no by the same two people`);
  drawEntries("#clarifications", screen.clarifications);
  one("#kappas").parentElement.hidden = !rows.length;
  fill(
    "#kappas",
    line("th", ["Round", "Labellers", "Shared", "Differ", "Kappa", ""]),
    ...rows.map(([number, a, b, pairs, differ, kappa, note]) =>
      line("td", [number, `${a}, ${b}`, pairs, differ, kappa?.toFixed(2), note])),
  );
}

function drawQuestion() {
  say("#question", QUESTIONS[question.level]);
  say("#purpose", screen.is_second_opinion
    ? "An optional second opinion, which measures how well labellers agree. Stop whenever you like."
    : MODES[screen.mode].purpose);
  drawReason();
  show("#given", question.given.length);
  say("#given", question.given.map(([name, answer]) => `${name} answered ${answer}.`).join(" "));
  show("#swap", question.swapped);
  show("#cancel", place.key);
  show("#withdraw", place.key && question.given.some(([name]) => name === screen.labeller));
  if (question.forecast && screen.has_forecasts) drawForecast();
  const roles = question.level !== "document" ? ["A", "B"] : isSwapped() ? ["Goes", "Stays"] : ["Stays", "Goes"];
  // Drawing the same texts again would close the folds that someone has opened.
  if (drawnTexts !== (drawnTexts = `${question.key} ${roles}`)) {
    fill("#texts", ...(question.examples ?? [question]).map((pair) => pairView(pair, roles)));
  }
  fill("#legend", ...(one("#texts mark")
    ? [element("mark", "", "Marked"), question.cause ? " is this difference. The pairs may have others." : " text differs."]
    : [question.cause ? "" : "No words differ."]),
  ...(one("#texts .moved") ? [" ", element("span", "moved", "Dotted"), " words are in both, in other places."] : []));
}

function drawForecast() {
  const forecast = forecastShown();
  fill("#forecast", ...(screen.trouble ? [element("p", "", screen.trouble)] : ["Yes", "No"].map((word) =>
    element("p", "", element("b", "", `${word}: `), forecast[word.toLowerCase()] ?? "working it out…"))));
}

function drawReason() {
  const { cause, pairs, reason, causes = [] } = question;
  const line = (label, text) => element("p", "", element("strong", "", label), element("bdi", "", text));
  const listed = causes.length > 6 ? [...causes.slice(0, 5), `and ${causes.length - 5} more`] : causes;
  fill(
    "#why",
    cause && line(pairs ? `Found in ${counted(pairs, "pair")}: ` : "", cause),
    // A cause that quotes no words is a kind of difference.
    cause && line("Take care: ", cause.includes('"')
      ? "a yes covers this difference in every document, in later runs too. To decide pair by pair, answer Unsure."
      : "a yes also covers unseen differences of this kind, though no words, figures, units or code."),
    reason && line("Why it is here: ", reason),
    causes.length > 1 && element("ul", "quiet", ...listed.map((each) => element("li", "", element("bdi", "", each)))),
  );
}

function drawFinished() {
  say("#finished-title", MODES[screen.mode].finished);
  say("#finished-detail", screen.pending ? "Every answer is saved. Rebuild to apply them." : "");
  show("#second-opinions", screen.second_opinions);
  say("#second-opinions", `Give second opinions (${screen.second_opinions}, optional)`);
  for (const button of all("[data-next]")) {
    const waiting = screen.counts[button.dataset.next];
    button.hidden = !waiting;
    button.textContent = `${MODES[button.dataset.next].invitation} (${waiting})`;
  }
}

function drawEntries(selector, entries) {
  // Drawing the same entries again, as when a rebuild ends, would take away the focus and what someone is typing.
  const content = JSON.stringify(entries);
  if (one(selector).drawn === content && !screen.message) return;
  one(selector).drawn = content;
  fill(selector, ...entries.map((entry) => entryView(entry, entry.labeller === screen.labeller, {
    open: () => go({ mode: entry.mode, key: entry.key, search: place.search ?? "" }),
    withdraw: () => save("/api/withdraw", { subject: entry.key, given_as: entry.mode }),
    reword: (text) => save("/api/clarify", { subject: entry.key, text }),
  })));
}

function drawAnswers() {
  const start = Number(place.start ?? 0);
  if (document.activeElement !== one("#search")) one("#search").value = place.search ?? "";
  drawEntries("#given-list", screen.answers);
  say("#found", screen.found ? `${start + 1} to ${start + screen.answers.length} of ${screen.found}` : "None.");
  show("#newer", start);
  show("#older", start + screen.page_size < screen.found);
}

function on(selector, act) {
  for (const button of all(selector)) {
    button.addEventListener("click", (event) => {
      if (!screen || button.ariaDisabled === "true" || button.closest("[hidden]")) return;
      // Otherwise the space bar, pressed to scroll, would repeat a clicked answer.
      if (event.detail) button.blur();
      act(button.dataset, event);
    });
  }
}

on("[data-mode], [data-next]", ({ mode, next }) => go({ mode: mode ?? next }));
on("[data-level]", ({ level }) => go({ mode: "review", level }));
on("[data-answer]", ({ answer }, event) => {
  // While the next screen loads, the question on this one is about to go.
  if (event.detail > 1 || document.body.ariaBusy === "true") return;
  save("/api/answer", { subject: question.key, answer, keeper_id: keeperId });
});
on("#undo", async () => {
  one("#undo").ariaDisabled = "true";
  await save("/api/undo", {});
  setTimeout(() => { one("#undo").ariaDisabled = "false"; }, READING_MS);
});
on("#rebuild", () => save("/api/rebuild", staying()));
on("#dismiss", () => save("/api/dismiss", staying()));
on("#withdraw", () => save("/api/withdraw", { subject: question.key, given_as: screen.mode }));
on("#cancel", () => go({ mode: "answers", search: place.search ?? "" }));
on("#newer", () => go({ ...place, start: Math.max(0, place.start - screen.page_size) }));
on("#older", () => go({ ...place, start: Number(place.start ?? 0) + screen.page_size }));
on("#swap", () => {
  const [a, b] = question.documents;
  keeperId = keeperId === b.id ? a.id : b.id;
  drawQuestion();
  askForForecast();
});
on("#clarify", async () => {
  await save("/api/clarify", { text: one("#clarification").value, ...staying() });
  if (one("#error").hidden) one("#clarification").value = "";
});
on("#second-opinions", () => {
  wantsSecondOpinions = true;
  draw();
});

one("#search").addEventListener("input", () => {
  place = { mode: "answers", search: one("#search").value };
  load();
});

document.addEventListener("keydown", (event) => {
  // On an Arabic or Cyrillic layout, a key's position stands in for its letter.
  const key = (/^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
  const isBrowserShortcut = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
  if (event.target.matches("input, textarea") || isBrowserShortcut) return;
  if (event.repeat && event.target.matches("[data-answer]") && event.key === "Enter") event.preventDefault();
  if (event.repeat || !Object.hasOwn(SHORTCUTS, key)) return;
  event.preventDefault();
  one(SHORTCUTS[key]).click();
});

window.addEventListener("popstate", followAddress);
followAddress();
