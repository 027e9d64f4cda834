// Unpacks the trace that util/report/timeline.c packed. Times are nanoseconds from the job's start.
"use strict";

const MOVEMENT = { read: 1, written: 2, mask: 3 };
const HAS_FAILED = 4;

/**
 * @typedef {{title: string, layer: string, family: string, shade: number}} Kind
 * @typedef {{row: number, kind: number, slice: number, calls: number, bytes: number, time: number,
 *   own: number}} Cell
 */

/** @param {Uint8Array} bytes @param {number} at @returns {number[]} the number, and where it ends */
function readVarint(bytes, at) {
  let value = 0;
  for (let weight = 1; ; weight *= 128) {
    value += (bytes[at] & 127) * weight;
    if (!(bytes[at++] & 128)) return [value, at];
  }
}

/** @param {Uint8Array} bytes */
function readVarints(bytes) {
  const values = new Float64Array(bytes.length);
  let count = 0;
  for (let at = 0; at < bytes.length; count++) [values[count], at] = readVarint(bytes, at);
  return values.slice(0, count);
}

/** @param {string} base64 */
async function unpackParts(base64) {
  const characters = atob(base64);
  const packed = new Uint8Array(characters.length);
  for (let at = 0; at < packed.length; at++) packed[at] = characters.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const parts = [];
  for (let at = 0; at < bytes.length;) {
    const [size, start] = readVarint(bytes, at);
    parts.push(bytes.subarray(start, (at = start + size)));
  }
  return parts;
}

/** Reads, writes, messages and annotations each have a hue. @param {TraceHeader} header @param {Detail} detail */
function kindsOf(header, detail) {
  /** @type {Record<string, number>} */
  const used = {};
  return header.kinds.map(({ name, layer: place, movements }) => {
    const layer = detail.layers[place].name;
    const way =
      movements & (1 << MOVEMENT.written)
        ? "write"
        : movements & (1 << MOVEMENT.read)
          ? "read"
          : "other";
    const family = layer === "mpi" || layer === "user" ? layer : way;
    used[family] = (used[family] ?? -1) + 1;
    return { title: visible(name), layer, family, shade: used[family] };
  });
}

/** @param {Kind} kind */
function colourOfKind(kind) {
  const shades = colour(`${kind.family}-shades`).split(" ");
  return shades[kind.shade % shades.length];
}

class Trace {
  /** @param {Uint8Array[]} parts as enum part lists them @param {Detail} detail */
  constructor([header, texts, ...numbers], detail) {
    /** @type {TraceHeader} */
    this.header = JSON.parse(new TextDecoder().decode(header));
    this.isSummary = this.header.slice > 0;
    this.kinds = kindsOf(this.header, detail);
    const [row, level, kind, start, end, file, offset, bytes, flags, messages, cells] =
      numbers.map(readVarints);
    for (let call = 0, now = 0; call < row.length; call++) {
      start[call] = now += start[call] % 2 ? -(start[call] + 1) / 2 : start[call] / 2;
      end[call] += now;
      offset[call]--;
    }
    this.count = row.length;
    /** In a summary these are only a sample of reads and writes. An offset is -1 if there is none. */
    this.calls = { row, level, kind, start, end, file, offset, bytes, flags };
    /** The sending call and the receiving call of each, one after the other. */
    this.messages = messages;
    this.packedTexts = texts;
    /** @type {?string[]} */
    this.texts = null;
    /** For each row and level its calls, which do not overlap. @type {number[][][]} */
    this.levels = this.header.rows.map(() => [[]]);
    for (let call = 0; call < this.count && !this.isSummary; call++)
      (this.levels[row[call]][level[call]] ??= []).push(call);
    /** For each row and slice its cells. @type {Cell[][][]} */
    this.cells = this.header.rows.map(() => []);
    for (let at = 0; at < cells.length; at += 7) {
      const [row, kind, slice, calls, bytes, time, own] = cells.subarray(at, at + 7);
      (this.cells[row][slice] ??= []).push({ row, kind, slice, calls, bytes, time, own });
    }
  }

  /** Its arguments and result. @param {number} call */
  textOf(call) {
    this.texts ??= new TextDecoder().decode(this.packedTexts).split("\n");
    return this.texts[call];
  }

  /** @param {number} call */
  fileOf(call) {
    return this.header.files[this.calls.file[call]];
  }

  /** @param {number} row */
  rowTitle(row) {
    const [first, last, thread, threads] = this.header.rows[row];
    const isAlone = [row - 1, row + 1].every((other) => this.header.rows[other]?.[0] !== first);
    if (first !== last || (isAlone && threads === 1)) return showRanks(first, last);
    return `Rank ${first} · ${threads > 1 ? `${showCount(threads)} threads` : `thread ${thread}`}`;
  }

  /** The place of the first of a level's calls that ends then or later. @param {number[]} calls @param {number} time */
  firstFrom(calls, time) {
    return firstWhere(calls.length, (place) => this.calls.end[calls[place]] >= time);
  }

  /** From the first call's start to the last one's end, within the time that was asked for. */
  extent() {
    const { from, to, slice } = this.header;
    let [first, last] = [Infinity, -Infinity];
    for (let call = 0; call < this.count; call++) {
      first = Math.min(first, this.calls.start[call]);
      last = Math.max(last, this.calls.end[call]);
    }
    return slice || first > to || last < from
      ? [from, to]
      : [Math.max(first, from), Math.min(last, to)];
  }
}

/** Bisects. @param {number} count @param {(place: number) => boolean} holds */
function firstWhere(count, holds) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
