import type { ChoiceOptions } from '../../options/export.js';
import type { Sql } from '../../store/sql.js';
import { PageChoice } from '../export/choice.js';
import { shorterNames } from './names.js';
import { expressionsOf, type Query } from './query.js';
import type { PassageRecord, Target } from './records.js';
import { PASSAGE_BITS, type IndexedPage } from './update.js';

/** How many passages of one export are weighed closely. */
export const POOL = 200;
/** A name that shares only its end with the one asked for. */
const OTHER_PREFIX = 0.25;
const OTHER_CASE = 0.8;

const AMONG = 'IN (SELECT value FROM json_each(?))';
const BEST = `SELECT rowid AS id FROM words WHERE words MATCH ? AND rowid >> ${PASSAGE_BITS} NOT ${AMONG}
  ORDER BY bm25(words, 2, 1, 4, 1) LIMIT ${POOL}`;
const NAMED = `SELECT * FROM names WHERE name = ?1 AND id >> ${PASSAGE_BITS} NOT IN (SELECT value FROM json_each(?2))
  ORDER BY name = ?1 COLLATE BINARY DESC, strength DESC LIMIT ${POOL / 2}`;
// With weights so large that any count saturates, bm25() gives its ceiling; a share of that is free of FTS5's own rarity.
const FOUND = `SELECT rowid AS id, bm25(words, 1, 0, 0, 0) < 0 AS title, bm25(words, 0, 1, 0, 0) < 0 AS above,
  bm25(words, 0, 0, 1, 0) < 0 AS heading, bm25(words, 0, 0, 0, 1) / bm25(words, 1e9, 1e9, 1e9, 1e9) AS text
  FROM words WHERE words MATCH ? AND +rowid ${AMONG}`;

/** Where a passage has a term, each from 0 to 1. In the text it grows with the count, and falls with the length. */
export type Presence = Readonly<Record<'title' | 'above' | 'heading' | 'text', number>>;

/** A passage that may be a result, and the evidence for it. */
export interface Candidate extends Omit<PassageRecord, 'names'> {
  readonly page: IndexedPage;
  /** How surely it defines a name in the query, from 0 to 1. */
  readonly named: number;
  /** By the expression that FTS5 matched. */
  readonly found: Map<string, Presence>;
}

export interface Evidence {
  readonly candidates: readonly Candidate[];
  /** The number of passages in the export, and of those that each expression matches. */
  readonly passages: number;
  readonly counts: ReadonlyMap<string, number>;
  readonly unmatched: readonly string[];
}

type Stored<Row> = Omit<Row, 'headings'> & { id: number; headings: string };

/** What one export's index knows of a query. */
export function evidenceIn(sql: Sql, query: Query, options: Partial<ChoiceOptions>): Evidence {
  const { leftOut, pageOf, unmatched } = chosenPages(sql, options);
  const named = namedIn(sql, query, leftOut);
  const anyTopic = [...new Set(query.topics.flatMap(expressionsOf))].join(' OR ');
  const best = anyTopic ? sql.rows<{ id: number }>(BEST, anyTopic, leftOut) : [];
  const ids = JSON.stringify([...named.keys(), ...best.map(({ id }) => id)]);
  const candidates = new Map<number, Candidate>();
  for (const { id, ...row } of sql.rows<Stored<PassageRecord>>(`SELECT * FROM passages WHERE id ${AMONG}`, ids)) {
    const name = named.get(id);
    const { fragment, headings } = name?.headings ? name : row;
    const target = { fragment, headings: JSON.parse(headings) as string[] };
    const page = pageOf(Math.floor(id / 2 ** PASSAGE_BITS));
    candidates.set(id, { ...row, ...target, page, named: name?.strength ?? 0, found: new Map() });
  }
  const counts = new Map<string, number>();
  const matches = [...query.terms.flatMap(expressionsOf), ...query.pairs];
  for (const match of new Set(matches)) {
    if (!query.pairs.includes(match))
      counts.set(match, sql.value<number>('SELECT count(*) FROM words WHERE words MATCH ?', match)!);
    for (const { id, ...presence } of sql.rows<Presence & { id: number }>(FOUND, match, ids))
      candidates.get(id)!.found.set(match, presence);
  }
  const passages = sql.value<number>('SELECT count(*) FROM words_docsize')!;
  return { candidates: [...candidates.values()], passages, counts, unmatched };
}

type NameRow = Stored<Target & { name: string; strength: number }>;

/** Each passage's surest name among those in the query. */
function namedIn(sql: Sql, query: Query, leftOut: string): Map<number, NameRow> {
  const named = new Map<number, NameRow>();
  for (const { name, share } of query.names) {
    const shorter = shorterNames({ name, strength: share * OTHER_PREFIX });
    for (const asked of [{ name, strength: share }, ...shorter])
      for (const row of sql.rows<NameRow>(NAMED, asked.name, leftOut)) {
        const strength = asked.strength * row.strength * (row.name === asked.name ? 1 : OTHER_CASE);
        if (strength > (named.get(row.id)?.strength ?? 0)) named.set(row.id, { ...row, strength });
      }
  }
  return named;
}

/** @returns `leftOut`, the ids of the pages that were not asked for, as JSON. */
function chosenPages(
  sql: Sql,
  options: Partial<ChoiceOptions>,
): { leftOut: string; pageOf: (id: number) => IndexedPage; unmatched: string[] } {
  const choice = new PageChoice<IndexedPage>(options);
  const parsed = (row: string): IndexedPage => JSON.parse(row) as IndexedPage;
  const rows = choice.hasGlobs
    ? sql.rows<{ id: number; row: string }>('SELECT id, row FROM pages ORDER BY file')
    : sql.rows<{ id: number; row: string }>(
        `SELECT id, row FROM pages WHERE kind ${AMONG}`,
        JSON.stringify(choice.kindsLeftOut),
      );
  for (const { row } of rows) choice.note(parsed(row));
  return {
    leftOut: JSON.stringify(rows.flatMap(({ id, row }) => (choice.pageFor(parsed(row)) ? [] : id))),
    pageOf: (id) => choice.pageFor(parsed(sql.value<string>('SELECT row FROM pages WHERE id = ?', id)!))!,
    unmatched: choice.unmatched,
  };
}
