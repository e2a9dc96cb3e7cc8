import { oneLine } from '../export/markdown-text.js';
import type { Query } from './query.js';

const LENGTH = 400;
const LEAD = 100;
const MAX_PLACES = 50;

/** The stretch of a passage that has most of the query's topics. The earliest such wins. */
export function excerptOf(passage: string, { topics }: Query): string {
  const text = oneLine(passage.replace(/^(?:#{1,6} .*\n+)+(?=.)/, ''));
  const places = topics.map(({ words, root }) => {
    const pattern = new RegExp((root?.words ?? words).join('[^\\p{L}\\p{N}]{0,4}'), 'giu');
    return [...text.matchAll(pattern)].slice(0, MAX_PLACES).map(({ index }) => index);
  });
  const topicsFrom = (start: number): number =>
    places.filter((own) => own.some((place) => place >= start && place < start + LENGTH - LEAD / 2)).length;
  const starts = [0, ...places.flat().map((place) => Math.max(0, place - LEAD))].sort(
    (first, second) => first - second,
  );
  const start = starts.reduce((best, next) => (topicsFrom(next) > topicsFrom(best) ? next : best));
  const excerpt = text.slice(start, start + LENGTH).replace(/\p{Cs}/gu, '');
  const whole = start > 0 ? `…${excerpt.replace(/^\S{1,20} /, '')}` : excerpt;
  return start + LENGTH < text.length ? `${whole.replace(/ \S{1,20}$/, '')}…` : whole;
}
