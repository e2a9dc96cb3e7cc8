import { posix } from 'node:path';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import type { Warning } from '../../../model.js';
import { statedMetadata, type DocumentContent, type SaveImage } from '../content.js';
import { openArchive, type Archive } from './archive.js';
import { child, descendants, parseXml, runText, xmlParser, type Consumer, type Xml } from './xml.js';

const MAX_SAMPLE_LENGTH = 60;
const MAX_SAMPLES = 3;
/** What Office programs and libraries write when the author gives no title. */
const PLACEHOLDER_TITLE = /^(PowerPoint Presentation|Presentation\d*|Word Document|Untitled.*|Slide 1)$/i;

interface Relation {
  /** The last word of the relationship's type, such as `image`. */
  readonly kind: string;
  /** A part's name, or the URL of something outside the file. */
  readonly target: string;
  readonly isExternal: boolean;
}

export interface Part {
  readonly xml: Xml;
  readonly relations: ReadonlyMap<string | undefined, Relation>;
}

export function targetsOf({ relations }: Pick<Part, 'relations'>, kind: string): string[] {
  return [...relations.values()].filter((relation) => relation.kind === kind).map(({ target }) => target);
}

/** The parts of a DOCX, XLSX or PPTX file, and what was found missing while reading them. */
export class OfficePackage {
  readonly #warnings = new Map<string, Warning>();
  readonly #equations: string[] = [];

  private constructor(
    readonly archive: Archive,
    readonly saveImage: SaveImage | undefined,
  ) {}

  static async open(bytes: Uint8Array, saveImage: SaveImage | undefined): Promise<OfficePackage> {
    return new OfficePackage(await openArchive(bytes), saveImage);
  }

  async text(name: string): Promise<string> {
    let text = '';
    await this.#read(name, (more) => (text += more));
    return text;
  }

  /** Parses the part as it is inflated. */
  async part(name: string, consume?: Consumer): Promise<Part> {
    const { parser, top } = xmlParser(consume);
    await this.#read(name, (more) => parser.write(more));
    parser.end();
    return { xml: top, relations: await this.relations(name) };
  }

  /** A part is in UTF-8, or in UTF-16 with a byte order mark. */
  async #read(name: string, take: (text: string) => unknown): Promise<void> {
    let decoder: TextDecoder | undefined;
    for await (const chunk of this.archive.chunks(name))
      take((decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8')).decode(chunk, { stream: true }));
  }

  /** The first part of a kind that `from` refers to, if the file has one. */
  async related(from: Pick<Part, 'relations'>, kind: string, consume?: Consumer): Promise<Part | undefined> {
    const name = targetsOf(from, kind).find((target) => this.archive.has(target));
    return name === undefined ? undefined : this.part(name, consume);
  }

  /** The name of the document, the workbook or the presentation. */
  async mainName(usualName: string): Promise<string> {
    return targetsOf({ relations: await this.relations('') }, 'officeDocument')[0] ?? usualName;
  }

  async relations(name: string): Promise<Part['relations']> {
    const folder = posix.dirname(name);
    const list = posix.join(folder, '_rels', `${posix.basename(name)}.rels`);
    const elements = this.archive.has(list) ? descendants(parseXml(await this.text(list)), 'Relationship') : [];
    return new Map(
      elements.map(({ attributes: { Id, Type = '', Target = '', TargetMode } }) => {
        const isExternal = TargetMode === 'External';
        const target = isExternal ? Target : posix.resolve('/', folder, Target).slice(1);
        return [Id, { kind: posix.basename(Type), target, isExternal }];
      }),
    );
  }

  warn(message: string, partial: boolean): void {
    this.#warnings.set(message, { message, partial });
  }

  /** Notes the equations in `xml`, which are not converted. */
  missEquations(xml: Xml): void {
    for (const text of descendants(xml, 'oMath').map(runText)) if (text) this.#equations.push(text);
  }

  async content(pieces: DocumentContent['pieces']): Promise<DocumentContent> {
    const count = this.#equations.length;
    const samples = this.#equations.slice(0, MAX_SAMPLES).map((text) => `"${text.slice(0, MAX_SAMPLE_LENGTH)}"`);
    if (count > 0)
      this.warn(`${count} ${count > 1 ? 'equations are' : 'equation is'} missing: ${samples.join(', ')}`, true);

    const properties = await this.related({ relations: await this.relations('') }, 'core-properties');
    const stated = (name: string): string | undefined => child(properties?.xml, 'coreProperties', name)?.text;
    const metadata = statedMetadata({
      title: stated('title')?.replace(PLACEHOLDER_TITLE, ''),
      author: stated('creator'),
      description: stated('description'),
      language: stated('language'),
    });
    return { pieces, metadata, warnings: [...this.#warnings.values()] };
  }
}
