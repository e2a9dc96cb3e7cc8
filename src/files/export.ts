import { readFile } from 'node:fs/promises';
import { detectFormat } from '../convert/media-type.js';
import { SitemillError } from '../errors.js';
import type { Store } from '../store/index.js';
import { bodyOf, digestOf, pageFileOf } from '../store/page-file.js';
import { isExported } from '../store/records.js';
import { siteOf } from '../store/template/imprints.js';
import type { TemplateProfile } from '../template.js';
import { Copies } from './copies.js';
import { formatPage } from './formats.js';
import type { FileTask, PageOutcome, SavedTask } from '../visit/tasks.js';
import type { Input } from './locate.js';
import { caseFolded, pageFilesFor, stemOf } from './names.js';
import type { ConvertOptions, OutputFormat } from '../options/convert.js';
import { idOf, Owners } from './owners.js';
import { captureOf, pageOf, recordOf } from './page.js';
import { withOwnPaths } from './paths.js';

/** One run of `convert` into an export folder. Pages from other inputs, converted earlier, stay. */
export class ConvertedExport {
  readonly #currentFiles: ReadonlySet<string>;
  readonly #copies: Copies;

  static async begin(
    store: Store,
    found: readonly Input[][],
    { format, sourceUrl }: ConvertOptions,
  ): Promise<ConvertedExport> {
    if (store.records.meta('journeys'))
      throw new SitemillError('usage', `${store.root} holds the export of a crawl. Give --out another folder.`);
    const owners = new Owners(store, sourceUrl);
    const local = withOwnPaths(
      found.map((inputs) => inputs.filter((input) => input.kind !== 'url')),
      owners,
    );
    const paths = new Set(await pathsThatNeedNames(local));
    const taken = [...store.records.scan('exported')].flatMap(({ key, page }) => (paths.has(key) ? [] : page.file));
    const inputs = [...local, ...found.flat().filter((input) => input.kind === 'url')];
    store.transaction(() => store.beginRun());
    return new ConvertedExport(store, owners, inputs, pageFilesFor([...paths], taken), format);
  }

  private constructor(
    readonly store: Store,
    private readonly owners: Owners,
    /** Under the paths that they have in the export. */
    readonly inputs: readonly Input[],
    private readonly files: ReadonlyMap<string, string>,
    private readonly format: OutputFormat,
  ) {
    this.#currentFiles = new Set([...files.values()].map(caseFolded));
    this.#copies = new Copies(store);
  }

  /** The way from an input's Markdown file to assets/. */
  assetFolderFor(input: Input): string {
    return `${'../'.repeat(input.kind === 'url' ? 1 : input.path.split('/').length)}assets/`;
  }

  /** A URL has no stored source to convert again, so it is judged alone. */
  profileFor(input: Input): TemplateProfile | undefined {
    return input.kind === 'url' ? undefined : this.store.profiles.of(siteOf({ ...input, folder: folderOf(input) }));
  }

  async commit(input: Input, outcome: PageOutcome): Promise<void> {
    const { store, format } = this;
    const record = { ...recordOf(input, outcome, store.run), folder: folderOf(input) };
    const before = store.records.get(record.key)?.page;
    // An input that gives no page this time keeps its last good one.
    if (outcome.kind !== 'converted') return store.transaction(() => store.records.put({ ...record, page: before }));

    const { conversion } = outcome;
    const file = (input.kind !== 'url' && this.files.get(input.path)) || pageFileOf(record.key);
    const isInDoubt = before && input.kind !== 'url' && this.owners.of(input.path, input) === 'unknown';
    const old =
      isInDoubt && before.contentDigest !== digestOf(bodyOf(conversion.markdown)) && store.files.read(before.file);
    if (old) store.edits.saveCopy(before.file, old, 'may have come from another input of the same name');
    store.transaction(() => {
      store.putPage(record, conversion, { file, ...captureOf(outcome) });
      if (input.kind !== 'url') this.owners.note(input);
    });
    if (before && !this.#currentFiles.has(caseFolded(before.file)) && before.file !== file)
      store.files.remove(before.file);
    if (before && (before.file !== file || store.changes.of(record.key))) this.#copies.remove(before.file);

    const page = format === 'markdown' ? undefined : pageOf(input, outcome, file);
    if (page?.status === 'ok') this.#copies.write(file, format, await formatPage(page, format));
  }

  /** Takes out the pages whose files have left one of these folders. */
  removeDeparted(roots: readonly string[]): void {
    const { store } = this;
    const folders = new Set<string | undefined>(roots.map(idOf));
    store.transaction(() => {
      for (const record of store.records.scan('all')) {
        if (record.run === store.run || !folders.has(record.folder) || !isExported(record)) continue;
        const verdict = { status: 'removed', reason: 'gone', detail: 'the file has left the input folder' } as const;
        store.removePage({ ...record, run: store.run }, verdict);
        this.#copies.remove(record.page.file);
      }
      store.records.forgetUnmet(store.run);
    });
  }
}

const folderOf = (input: Input): string | undefined =>
  input.kind === 'file' && !input.isNamed ? idOf(input.root) : undefined;

/** `page.png` gives no page, so it must not cost `page.html` its plain name. Only such rivals are opened to find out. */
async function pathsThatNeedNames(inputs: readonly SavedTask[]): Promise<string[]> {
  const counts = new Map<string, number>();
  const nameOf = ({ path }: SavedTask): string => caseFolded(stemOf(path));
  for (const input of inputs) counts.set(nameOf(input), (counts.get(nameOf(input)) ?? 0) + 1);
  const paths: string[] = [];
  for (const input of inputs) {
    const isOut =
      input.kind === 'file' && (input.problem || (counts.get(nameOf(input))! > 1 && (await isUnsupported(input))));
    if (!isOut) paths.push(input.path);
  }
  return paths;
}

async function isUnsupported({ file, path }: FileTask): Promise<boolean> {
  try {
    return typeof (await detectFormat({ bytes: await readFile(file), name: path })) !== 'string';
  } catch {
    // It will fail with its cause, and keeps its claim to the name for when it is mended.
    return false;
  }
}
