// Searches every id, title and text that the file holds. The index is unpacked on the first search.
function searchIndex(index) {
  const AROUND = 80;
  let unpacked = null;

  async function unpack() {
    const [items, texts] = [[], new Map()];
    for (const [kind, ...fields] of await unpackRows(index.packed)) {
      if (kind === "text") texts.set(`${fields[0]} ${fields[1]}`, fields[2]);
      else items.push(fields);
    }
    return items.map(([level, id, title, keeper, reason]) => {
      const text = (texts.get(`${level} ${id}`) ?? "").replace(/\s+/g, " ");
      return { level, id, title, keeper, reason, text, lowered: `${text}\n${id}\n${title ?? ""}`.toLowerCase() };
    });
  }

  function excerpt({ text, lowered }, phrase, [word]) {
    const start = Math.max(0, (lowered.includes(phrase) ? lowered.indexOf(phrase) : lowered.indexOf(word)));
    const from = start < text.length ? Math.max(0, start - AROUND) : 0;
    const to = from + 3 * AROUND;
    return `${from ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
  }

  // The very id comes first, then whatever has the words in a row.
  return async (words) => {
    const phrase = words.join(" ");
    const rank = (item) => (item.id.toLowerCase() === phrase ? 0 : item.lowered.includes(phrase) ? 1 : 2);
    return (await (unpacked ??= unpack()))
      .filter((item) => words.every((word) => item.lowered.includes(word)))
      .map((item) => ({ ...item, rank: rank(item), excerpt: () => excerpt(item, phrase, words) }))
      .sort((a, b) => a.rank - b.rank);
  };
}
