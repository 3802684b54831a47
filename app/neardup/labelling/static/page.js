// Draws the screen that the server sends. Texts enter the page as text nodes only, never as markup.

const MODES = {
  sample: {
    question: "Are these two texts duplicates?",
    purpose: "Your answers set the merge threshold and measure its errors.",
    finished: "The sample is labelled",
    empty: "There is no sample to label",
    invitation: "Label the sample",
  },
  adjudicate: {
    question: "Are these two texts duplicates?",
    purpose: "Other labellers disagree on this pair. Your answer settles it.",
    finished: "No disagreements are left for you",
    empty: "There are no disagreements for you to settle",
    invitation: "Settle disagreements",
  },
  review: {
    question: "Should these two texts be merged?",
    purpose: "Your answer decides this pair, and does not count towards the error rates.",
    finished: "The review queue is done",
    empty: "There is nothing for you to review",
    invitation: "Review held pairs",
  },
};

const SHORTCUTS = {
  y: '[data-answer="yes"]',
  n: '[data-answer="no"]',
  u: '[data-answer="unsure"]',
  "?": '[data-answer="unsure"]',
  z: "#undo",
};

const one = (selector) => document.querySelector(selector);
const all = (selector) => document.querySelectorAll(selector);

let screen = null;
let wantsSecondOpinions = false;

async function request(path, body) {
  // An answer given before the next pair is on screen would be an answer to a pair that nobody has read.
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  try {
    const response = await fetch(path, body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ labeller: screen.labeller, mode: screen.mode, ...body }),
    });
    if (!response.ok) return showError(await response.text(), body);
    screen = await response.json();
  } catch {
    return showError("neardup has stopped. Start “neardup label” again; your earlier answers are safe.", body);
  } finally {
    document.body.ariaBusy = "false";
  }
  draw();
}

function showError(text, unsaved) {
  one("#error").textContent = unsaved ? `Not saved. ${text}` : text;
  one("#error").hidden = false;
  one("#message").textContent = "";
}

function draw() {
  const pair = screen.is_second_opinion && !wantsSecondOpinions ? null : screen.pair;
  history.replaceState(null, "", `#${screen.mode}`);
  one("#error").hidden = true;
  one("#labeller").textContent = screen.labeller;
  one("#rule").textContent = screen.rule;
  one("#message").textContent = screen.message;
  for (const tab of all("[data-mode]")) {
    tab.ariaCurrent = String(tab.dataset.mode === screen.mode);
    tab.querySelector(".count").textContent = screen.waiting[tab.dataset.mode];
  }
  for (const button of all("[data-answer]")) button.disabled = !pair;
  one("#undo").disabled = !screen.can_undo;
  one(".rule").hidden = !pair;
  one("#pair").hidden = !pair;
  one("#finished").hidden = Boolean(pair);
  drawProgress(Boolean(pair) && screen.is_second_opinion);
  if (pair) drawPair(pair);
  else drawFinished();
  // On a phone, someone who has started answering has read the rule and needs the room for the texts.
  if (pair && screen.message && matchMedia("(max-width: 46rem)").matches) one("#pair").scrollIntoView();
  else window.scrollTo(0, 0);
}

function drawProgress(isSecondOpinion) {
  const total = screen.done + screen.waiting[screen.mode];
  one("#progress").max = total || 1;
  one("#progress").value = screen.done;
  one("#progress-text").textContent = isSecondOpinion
    ? `Second opinions: ${screen.second_opinions} left`
    : total ? `${screen.done} of ${total} answered` : "Nothing waiting";
}

function drawPair(pair) {
  const words = MODES[screen.mode];
  one("#question").textContent = words.question;
  one("#purpose").textContent = screen.is_second_opinion
    ? "An optional second opinion, which measures how well labellers agree. Stop whenever you like."
    : words.purpose;
  one("#reason-line").hidden = !pair.reason;
  one("#reason").textContent = pair.reason ?? "";
  for (const [index, side] of ["a", "b"].entries()) {
    one(`#${side}-document`).textContent = pair.documents?.[index] ?? "";
    const text = document.createDocumentFragment();
    for (const [segment, changed] of pair[side]) text.append(changed ? marked(segment) : segment);
    one(`#${side}-text`).replaceChildren(text);
  }
  one("#legend").replaceChildren(
    ...(one(".text mark") ? [marked("Marked"), " words differ between the texts."] : ["No words differ."]),
  );
}

function marked(text) {
  const element = document.createElement("mark");
  element.textContent = text;
  return element;
}

function drawFinished() {
  const words = MODES[screen.mode];
  const hasAnswered = screen.done > 0 || screen.can_undo;
  one("#finished-title").textContent = hasAnswered ? words.finished : words.empty;
  one("#finished-detail").textContent = hasAnswered ? "Every answer is saved." : "";
  one("#second-opinions").hidden = !screen.second_opinions;
  one("#second-opinions").textContent = `Give second opinions (${screen.second_opinions}, optional)`;
  for (const button of all("[data-next]")) {
    const waiting = screen.waiting[button.dataset.next];
    button.hidden = !waiting;
    button.textContent = `${MODES[button.dataset.next].invitation} (${waiting})`;
  }
  one("#finished-title").focus();
}

function openMode(mode) {
  request(Object.hasOwn(MODES, mode) ? `/api/screen?mode=${mode}` : "/api/screen");
}

for (const button of all("[data-mode], [data-next]")) {
  button.addEventListener("click", () => openMode(button.dataset.mode ?? button.dataset.next));
}

for (const button of all("[data-answer]")) {
  button.addEventListener("click", (event) => {
    // A double click is one answer.
    if (event.detail > 1) return;
    // Otherwise the space bar, pressed to scroll, would repeat a clicked answer.
    if (event.detail) button.blur();
    request("/api/answer", { key: screen.pair.key, answer: button.dataset.answer });
  });
}

one("#undo").addEventListener("click", (event) => {
  if (event.detail) event.currentTarget.blur();
  request("/api/undo", {});
});

one("#second-opinions").addEventListener("click", () => {
  wantsSecondOpinions = true;
  draw();
});

document.addEventListener("keydown", (event) => {
  // On an Arabic or Cyrillic layout, a key's position stands in for its letter.
  const key = (/^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
  const isBrowserShortcut = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
  if (event.repeat || isBrowserShortcut || !Object.hasOwn(SHORTCUTS, key)) return;
  event.preventDefault();
  one(SHORTCUTS[key]).click();
});

openMode(location.hash.slice(1));
