// The text in Changes. Less what is struck out, it reads as the text fields did when it was drawn.

import { $ } from "./page.js";

const WORD = /[\p{L}\p{N}\p{M}_'’]/u;

const paneOf = (field) => $("marked").querySelector(`[data-field=${field}]`);

// Its pieces, each with its offset in the text.
export function readMarked(field) {
  const pieces = [];
  let text = "";
  const walk = (parent) => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) {
        pieces.push({ node, at: text.length });
        text += node.data;
      } else if (node.tagName !== "DEL" && node.tagName !== "SUMMARY") walk(node);
    }
  };
  if (paneOf(field)) walk(paneOf(field));
  return { field, text, pieces };
}

// The last piece that starts at or before the offset.
function pieceAt(pieces, offset) {
  let [low, high] = [0, pieces.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (pieces[middle].at <= offset) low = middle + 1;
    else high = middle;
  }
  return pieces[low - 1];
}

export function rangeIn({ field, pieces }, from, to) {
  const range = new Range();
  const first = pieceAt(pieces, from);
  const last = to > from ? pieceAt(pieces, to - 1) : first;
  if (!first) return range.selectNodeContents(paneOf(field)), range;
  range.setStart(first.node, Math.min(from - first.at, first.node.length));
  range.setEnd(last.node, Math.min(to - last.at, last.node.length));
  return range;
}

// The stretch of one field that a range of the page covers, if it lies in one.
export function placeOf(range) {
  const { commonAncestorContainer: within } = range;
  const field = (within.closest ? within : within.parentElement)?.closest("#marked [data-field]")?.dataset.field;
  if (!field) return null;
  const { pieces, text } = readMarked(field);
  const offset = (container, inner) => {
    const own = pieces.find(({ node }) => node === container);
    const point = new Range();
    point.setStart(container, inner);
    return own ? own.at + inner : (pieces.find(({ node }) => point.comparePoint(node, 0) >= 0)?.at ?? text.length);
  };
  return { field, from: offset(range.startContainer, range.startOffset), to: offset(range.endContainer, range.endOffset) };
}

export function wholeWords(text, from, to) {
  while (from > 0 && WORD.test(text[from - 1])) from--;
  while (to < text.length && WORD.test(text[to])) to++;
  return [from, to];
}

export function reveal(range) {
  const element = range.startContainer.parentElement;
  element.closest("details")?.setAttribute("open", "");
  const { top, height } = range.getBoundingClientRect();
  const floor = document.querySelector(".dock").getBoundingClientRect().top;
  if (height && (top < 40 || top + Math.min(height, 100) > floor - 40)) scrollBy(0, top - floor / 3);
}

export const highlight = (name, ranges) => CSS.highlights?.set(name, new Highlight(...ranges));
