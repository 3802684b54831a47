// Draws two texts side by side. They enter the page as text nodes only, never as markup.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function side(pieces) {
  const text = element("div", "text");
  for (const [piece, kind] of pieces) {
    text.append(kind === "changed" ? element("mark", "", piece) : kind === "same" ? piece : element("span", kind, piece));
  }
  text.dir = "auto";
  return text;
}

function blockView(block) {
  const sides = () => element("div", "sides", side(block.a), side(block.b));
  if (!block.is_folded) return sides();
  const fold = element("details", "fold", element("summary", "", counted(block.a[0][0].length, "shared character")));
  fold.addEventListener("toggle", () => fold.append(sides()), { once: true });
  return fold;
}

function heading(role, { id, title } = {}) {
  const names = [title, id].filter(Boolean).map((name) => element("bdi", "", name));
  return element("h3", "", element("b", "", role), ...names);
}

export function pairView({ documents = [], blocks }, roles) {
  const names = element("div", "sides names", ...roles.map((role, index) => heading(role, documents[index])));
  const view = element("article", "card", names);
  for (const block of blocks) view.append(blockView(block));
  return view;
}
