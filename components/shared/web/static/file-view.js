// A passage of source with its cited lines marked. A long one is drawn a stretch at a time.

/** @import {Passage} from "./passage.js" */
/** @import {Claim, Source} from "./types.js" */
import { el } from "./dom.js";
import { highlight } from "./highlight.js";
import { covers, line } from "./listing.js";

const STRETCH = 300;

/** @param {Passage} passage @param {Claim} claim @param {Source} source @param {Claim[]} all The answer's claims. */
export function fileView({ text, firstLine, shift }, claim, source, all) {
  const plain = text.split("\n");
  // The other quotes from the same evidence are marked too, where the file still has them.
  const others = all
    .flatMap((other) => (other.verified && other.evidence_id === claim.evidence_id && other.source) || [])
    .filter((other) => {
      const now = plain.slice(other.start_line + shift - firstLine, other.end_line + shift - firstLine + 1);
      return now.join("\n").trimEnd() === other.text.trimEnd();
    });
  const lines = highlight(text.replace(/\n$/, ""), source.language);
  /** @param {number} from @param {number} to Places in `lines`. */
  const rows = (from, to) =>
    lines.slice(from, to).map((nodes, offset) => {
      const row = line(firstLine + from + offset, nodes());
      const cited = firstLine + from + offset - shift;
      if (cited >= source.chunk_start_line && cited <= source.chunk_end_line) row.classList.add("in-chunk");
      if (covers(source, cited)) row.classList.add(claim.verified ? "quoted" : "searched");
      else if (others.some((other) => covers(other, cited))) row.classList.add("also-quoted");
      return row;
    });

  let top = Math.max(0, source.start_line + shift - firstLine - STRETCH);
  let bottom = source.end_line + shift - firstLine + STRETCH;
  const earlier = el("button", { class: "more", hidden: top === 0 }, "Show earlier lines");
  const later = el("button", { class: "more", hidden: bottom >= lines.length }, "Show later lines");
  const listing = el("div", "listing", rows(top, bottom));
  earlier.onclick = () => {
    const [first, from] = [listing.firstElementChild, Math.max(0, top - STRETCH)];
    listing.prepend(...rows(from, top));
    top = from;
    earlier.hidden = top === 0;
    first?.scrollIntoView({ block: "center" });
  };
  later.onclick = () => {
    listing.append(...rows(bottom, bottom + STRETCH));
    bottom += STRETCH;
    later.hidden = bottom >= lines.length;
  };
  return [earlier, listing, later];
}
