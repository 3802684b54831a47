// The rows that packing.py put into a page.
async function unpackRows(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const lines = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return lines.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}
