import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readProfile } from '../../store/template/read-profile.js';
import { hasCredentials } from '../../visit/fetch/access.js';
import { Session } from '../../visit/session.js';
import { adviceFor } from './advice.js';
import { browserVerdict, robotsVerdict, type Diagnosis } from './diagnosis.js';
import { examine, type Examination } from './examine.js';
import { claimFolder, fileNamesOf, writeFiles, type Files } from './folder.js';
import { cleanHar, cookieValuesIn, readHar, type Har } from './har.js';
import { indexPage, type Panes } from './index-page.js';
import { Marker } from './marker.js';
import type { DebugOptions } from './options.js';
import { Recording } from './recording.js';
import { contentRequests, failedRequests } from './requests.js';
import { pageRedactorFor, redactorFor, secretsOf, type Redact } from './secrets.js';
import { subjectOf, type Subject } from './subject.js';
import { suggestionsFor } from './suggestions.js';

export interface DebugRun {
  readonly diagnosis: Diagnosis;
  readonly files: readonly string[];
  /** Whether the page was read at all. */
  readonly wasReached: boolean;
  readonly isTraceWithheld: boolean;
}

interface Evidence {
  readonly subject: Subject;
  readonly examination: Examination;
  readonly recording: Recording;
  readonly har?: Har;
  readonly exportFolder: string;
}

/** Visits one URL or saved file as a crawl would, and writes what happened to `options.out`. */
export async function debugPage(
  input: string,
  options: DebugOptions,
  signal: AbortSignal,
  exportFolderOf: (url: string) => string,
): Promise<DebugRun> {
  const subject = await subjectOf(input, options);
  const template = options.export === undefined ? undefined : readProfile(options.export, subject.url);
  const pageOptions = { ...options, assets: false, countTokens: false, concurrency: 1 };
  const session = Session.open(pageOptions, { typed: subject.typed }, signal).warmUp(1);
  const network = await session.network();
  const { access } = network;
  await claimFolder(options.out);
  const isSignedIn = hasCredentials(access);
  const traces = options.trace || !isSignedIn;
  const scratch = await mkdtemp(join(tmpdir(), 'sitemill-debug-'));
  const marker = new Marker(signal);
  try {
    const recording = new Recording(scratch, traces);
    network.watching = { recorder: recording, headed: options.headed };
    // The browser writes its HAR as it closes.
    const examination = await examine(subject, session, recording, marker, template).finally(() => session.close());
    const har = await readHar(recording.harPath);
    const secrets = secretsOf(access, isSignedIn ? cookieValuesIn(har) : []);
    const redact = redactorFor(secrets);
    const redactPage = pageRedactorFor(secrets);
    const clean = (text: string | undefined): string | undefined => text && redactPage(text);
    const exportFolder = options.export ?? (subject.saved ? '' : exportFolderOf(subject.url));
    const { diagnosis, panes: shown } = diagnose(
      { subject, examination, recording, har, exportFolder },
      options,
      redact,
    );
    const panes = { ...shown, marked: clean(shown.marked), markdown: clean(shown.markdown) };
    const sent = examination.isHtml ? examination.fetched?.response.bytes : undefined;
    const files: Files = {
      'debug.json': `${JSON.stringify(diagnosis, null, 2)}\n`,
      // Latin-1 keeps every byte, whatever the page's encoding.
      'sent.html': sent && Buffer.from(redactPage(sent.toString('latin1')), 'latin1'),
      'rendered.html': clean(renderedHtmlOf(recording)),
      'page.md': panes.markdown,
      'screenshot.png': panes.screenshot,
      'requests.har': har && cleanHar(har, redact, !isSignedIn),
      'trace.zip': existsSync(recording.tracePath) ? await readFile(recording.tracePath) : undefined,
    };
    files['index.html'] = indexPage(diagnosis, panes, fileNamesOf(files));
    await writeFiles(options.out, files, isSignedIn);
    return {
      diagnosis,
      files: fileNamesOf(files),
      wasReached: examination.fetched !== undefined,
      isTraceWithheld: !traces && har !== undefined,
    };
  } finally {
    await Promise.all([marker.close(), rm(scratch, { recursive: true, force: true })]);
  }
}

function renderedHtmlOf({ result }: Recording): string | undefined {
  // The copy carries no charset of its own, and a browser would guess one.
  return result?.kind === 'rendered' ? result.html.replace(/<head\b[^>]*>/, '$&<meta charset="utf-8">') : undefined;
}

function diagnose(evidence: Evidence, options: DebugOptions, redact: Redact): { diagnosis: Diagnosis; panes: Panes } {
  const { subject, examination, recording, har, exportFolder } = evidence;
  const { ending, fetched, sent, rendered } = examination;
  const conversion = ending.kind === 'converted' ? ending.conversion : undefined;
  const isRendered = ending.kind === 'converted' ? ending.rendering.rendered : rendered !== undefined;
  const marks = isRendered ? rendered : sent;
  const entries = har?.log.entries.filter((entry) => Date.parse(entry.startedDateTime) < recording.capturedAt) ?? [];

  const findings: Omit<Diagnosis, 'next'> = {
    page: subject.saved ? subject.name : ending.url,
    redirects: ending.hops,
    httpStatus: subject.saved ? undefined : fetched?.response.status,
    robots: robotsVerdict(examination, subject, options),
    ...(ending.kind === 'converted'
      ? { status: 'ok' }
      : { status: ending.kind, reason: ending.reason, detail: ending.detail }),
    quality: conversion?.quality,
    words: { sent: sent?.visibleWords, rendered: rendered?.visibleWords, kept: conversion && marks?.keptWords },
    dropped: marks?.dropped ?? [],
    selectors: marks && suggestionsFor(marks.parts, subject, options, exportFolder),
    browser: browserVerdict(examination, recording.result, options),
    consoleErrors: [...new Set(recording.errors)],
    failedRequests: failedRequests(entries),
    refusedFrames: examination.refusedFrames,
    contentRequests: contentRequests(entries, examination.addedWords),
  };
  const text = JSON.stringify({ ...findings, next: adviceFor(findings, subject, options) });
  return {
    diagnosis: JSON.parse(text, (_, value: unknown) =>
      typeof value === 'string' ? redact(value) : value,
    ) as Diagnosis,
    panes: { screenshot: recording.screenshot, marked: marks?.html, isRendered, markdown: conversion?.markdown },
  };
}
