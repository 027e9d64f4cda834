// The data that the command puts in the page. The scripts share one global scope.

/**
 * What `iosonde summary --json` prints.
 * @typedef {object} Summary
 * @property {Job} job
 * @property {{id: string, text: string}[]} notices
 * @property {string} verdict
 * @property {Finding[]} findings
 * @property {LayerCost[]} layers
 * @property {Distribution} [rank_busy_seconds]
 * @property {number} summed_io_seconds
 * @property {number} [estimated_io_seconds] only of a Darshan log, which has no busy times
 * @property {number} file_count
 * @property {number} variable_count
 * @property {number} region_count
 * @property {Region[]} regions
 * @property {{functions: MpiFunction[], seconds: number}} [communication]
 */

/**
 * @typedef {{command: string, user: string, host: string, job_id: string, version: string,
 *   ranks: number, processes: number, start: number, seconds: number, clock_error: number}} Job
 * @typedef {{id: string, title: string, seconds: number, evidence: string, advice: string,
 *   files: string[], file_count: number, ranks: number[], rank_count: number}} Finding
 * @typedef {{ranks: number, least: number, median: number, most: number}} Distribution
 * @typedef {{layer: string, reads: number, writes: number, bytes_read: number,
 *   bytes_written: number, seconds: number, own_seconds: ?number, read_seconds: number,
 *   write_seconds: number, opens: number, read_amplification: ?number, write_amplification: ?number,
 *   rank_busy_seconds?: Distribution, rank_bytes?: Distribution}} LayerCost
 * @typedef {{name: string, entries: number, wall_seconds: number, io_seconds: number,
 *   bytes_read: number, bytes_written: number}} Region
 * @typedef {{name: string, calls: number, seconds: number, bytes_sent: number,
 *   bytes_received: number}} MpiFunction
 */

/**
 * What only the page needs. A layer is a place in `layers`, and a way is 0 to read or 1 to write.
 * @typedef {object} Detail
 * @property {{name: string, title: string}[]} layers
 * @property {RankRow[]} rank_rows
 * @property {number} span_ns the width of a heat map's column
 * @property {{layer: number, way: number, rows: number[][]}[]} heat bytes, by rank row and span
 * @property {{title: string, unit: string, step: number, rows: number[][]}[]} matrices
 * @property {Module[]} modules
 * @property {Module[]} placed POSIX alone, without system files and pipes
 * @property {{name: string, seconds: number, bytes: number[], calls: number[]}[]} mounts
 * @property {PackedCosts} files
 * @property {PackedCosts} variables
 * @property {CounterRecord[]} records
 */

/**
 * A rank row's `ns` is wall time by layer, summed over its ranks. Counters are "NAME=VALUE", and a
 * module's rows are each a counter's name, unit and description.
 * @typedef {{first: number, last: number, ranks: number, ns: number[], bytes: number[],
 *   busiest: number, busiest_ns: number}} RankRow
 * @typedef {{label: string, layer: number, counters: string[], rows: string[][]}} Module
 * @typedef {{rows: (string | number[])[]}} PackedCosts
 * @typedef {{table: number, row: number, module: string, file_system: string, rank?: number,
 *   counters: string[]}} CounterRecord
 * @typedef {{log: string, filters: string, trace_filters: string, is_traced: number,
 *   is_damaged: number, has_whole_ranks: number}} Source
 * @typedef {{summary: Summary, detail: Detail, source: Source}} ReportData
 */

/**
 * Times are nanoseconds from the job's start.
 * @typedef {object} TraceHeader
 * @property {number} events
 * @property {number} from
 * @property {number} to
 * @property {number} slice the length of a cell, or 0 if the page has every call
 * @property {number} most_calls
 * @property {number} uncertain_messages
 * @property {number[]} accesses for each file, the calls that its sample was drawn from
 * @property {number[][]} rows first rank, last rank, first thread, threads
 * @property {{name: string, layer: number, movements: number}[]} kinds
 * @property {string[]} files
 */

/** @typedef {Node | string | false | null | undefined} Child */
