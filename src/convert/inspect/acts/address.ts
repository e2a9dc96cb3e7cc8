import { unescape } from 'node:querystring';
import { wider, type Act } from '../../../link.js';
import { isGrave, termsOf, verbIn, type Verb } from './verbs.js';

const NUMBER = /^\d+$/;
/** A title or a code has capitals and digits too, but it has words. */
const WORDY = /[_-][A-Za-z][a-z]{3,}([_-]|$)|^[A-Z][a-z]{3,}|([A-Z][a-z]{3,}){2}/;
const YEAR = /^(19|20)\d\d$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const RANDOM = /^(?=.*\d)([\da-f]{10,}|(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{12,}|(?=(.*?[a-z]\d){3})[a-z\d]{12,})$/;
const MAX_RANDOM_LENGTH = 200;
const STATIC_FILE = /\.(html?|mdx?|txt|pdf|docx|xlsx|pptx|csv|js|css|svg|png|gif)$/i;
const SCRIPT_FILE = /\.(php\d?|as[ph]x?|jsp|cgi|pl|cfm|do|action)$/i;
const MANUAL_FOLDER =
  /^(docs?|documentation|manuals?|reference|api-reference|guides?|handbook|help|kb|learn|tutorials?)$/i;
const ARTICLE_FOLDER = /^(blog|news|articles?|wiki|faq|support|questions|t|topics?|threads?|tags?)$/i;

/** Parameters that say what to do. */
const ACTION_NAME =
  /^(_?method|a|act|do|op|cmd|command|mode|task|func|event|r|route|.*a[ck][ct]i(on|e)|azione|akcja)$/i;
/** Parameters whose value is the reader's own words, or a page's name. */
const TEXT_NAME =
  /^(q|s|query|search\w*|keywords?|term|tags?|title|topic|id|highlight|name|filter\w*|status|category)$/i;
/** Parameters that choose a page, a view of it or a session. */
const VIEW_NAME =
  /^([pqsdfhtv]|hb|chash|ref_|.*(id|nr|num|number)|no|item|product|post|article|.*(page|cursor|session|sort|order|filter|lang).*|(next|continuation|sync)_?token|after|before|start|from|to|offset|limit|tab|view|type|cat|category|tag|year|month|date|ref|rev|version|commit|sha|doc|file|path|slug|title|search|query|variant|replytocom|print|diff)$/i;
const READING_WORD =
  /^((view|show|display|get|list).*|read|open|index|browse|search|detail|overview|info|profile|article|page|print|preview|download|export|raw|edit|history|diff|backlink|recent|media|login|register|new|[a-z]+s)$/;
const FORGERY_GUARD = /nonce|[cx]srf|authenticity|verificationtoken|^(sesskey|sesc|sectok|form_?key|atl_token)$/i;
export const SESSION_NAME = /^s$|sid$|sess/i;
const TOKEN_NAME = /tok(en)?$|^(hash|auth|otp)$/i;

/** A URL, taken apart for the question of whether it acts. */
export class Address {
  /** The path's segments, and a route's. */
  private readonly segments: string[];
  readonly parameters: [name: string, value: string][];

  constructor({ pathname, search, hash }: URL) {
    const [route = '', routeQuery = ''] = hash.slice(1).split('?');
    this.segments = `${pathname}/${route}`
      .split(/[/;]/)
      .filter(Boolean)
      .map((segment) => unescape(segment));
    this.parameters = search || routeQuery ? [...new URLSearchParams(`${search}&${routeQuery}`)] : [];
  }

  /** It names a record. */
  get hasObject(): boolean {
    return this.segments.some(isId) || this.parameters.some(([name, value]) => isId(value) && !SESSION_NAME.test(name));
  }

  /** A file, or a page some way into a manual: there a verb is a subject. */
  get isManualPage(): boolean {
    const { segments, parameters } = this;
    if (parameters.length > 0) return false;
    const folder = segments.findIndex((segment) => MANUAL_FOLDER.test(segment));
    return this.isFile || (folder >= 0 && folder < segments.length - 2 && !segments.slice(-2).some(isId));
  }

  get isFile(): boolean {
    return this.parameters.length === 0 && STATIC_FILE.test(this.segments.at(-1) ?? '');
  }

  /** Whether its last segment has this word. */
  isNamed(word: string): boolean {
    return termsOf(this.segments.at(-1) ?? '').includes(termsOf(word).join(''));
  }

  /** A place where a few words are a title. */
  get isArticle(): boolean {
    const folders = this.segments.slice(0, -1);
    const isFiled = folders.some((folder) => MANUAL_FOLDER.test(folder) || ARTICLE_FOLDER.test(folder));
    return this.isFile || (isFiled && this.parameters.length === 0);
  }

  /** In whatever language, the query gives an order: `?aktion=merken`, or `?lisaa-ostoskoriin-tuote=3`. */
  get hasOrder(): boolean {
    return this.parameters.some(([name, value]) =>
      ACTION_NAME.test(name)
        ? termsOf(value).length > 0 && !termsOf(value).some((term) => READING_WORD.test(term))
        : !VIEW_NAME.test(name) && isId(value) && termsOf(name).length >= 3,
    );
  }

  /** It may give an order: it has a word after a record's id, or an id under a name that chooses no view. */
  get mayOrder(): boolean {
    const [before = '', last = ''] = this.segments.slice(-2);
    const terms = termsOf(last);
    const isWord = terms.length <= 2 && !/\d/.test(last) && !terms.some((term) => READING_WORD.test(term));
    const followsId = isId(before) && isWord && !this.isDated;
    return followsId || this.hasOrder || this.parameters.some(([name, value]) => !VIEW_NAME.test(name) && isId(value));
  }

  /** What its verbs say. */
  get verbAct(): Act | undefined {
    const { segments, parameters } = this;
    const found = [
      ...segments.map((segment, at) => [segment, this.verbOfSegment(at)] as const),
      ...parameters.map(([name, value]) => [`${name}=${value}`, this.verbOfParameter(name, value)] as const),
    ].filter(([, verb]) => verb);
    const [text, verb] = found.find(([, verb]) => verb?.kind === 'visitor') ?? found[0] ?? [];
    return verb && { why: `its address says "${text!.slice(0, 60)}"`, needsSignIn: verb.kind !== 'visitor' };
  }

  /** Only a request that changes something has to prove where it came from. */
  get tokenAct(): Act | undefined {
    const given = this.parameters.filter(([, value]) => value);
    const guard = given.find(([name]) => FORGERY_GUARD.test(name));
    const token =
      guard ??
      given.find(([name, value]) => {
        const isLong = value.length >= 16 && isRandom(value);
        // Alone, a random value is more often the page's own name.
        if (name === 't' || !VIEW_NAME.test(name))
          return (
            TOKEN_NAME.test(name) || (isLong && (given.length > 1 || name.length <= 3 || this.segments.some(isId)))
          );
        return false;
      });
    return token && { why: `"${token[0].slice(0, 60)}" looks like a one-time token`, needsSignIn: !guard };
  }

  private verbOfSegment(at: number): Verb | undefined {
    const { segments } = this;
    const segment = segments[at]!;
    if (isId(segment)) return undefined;
    const name = segment.replace(/\.\w{2,6}$/, (extension) =>
      STATIC_FILE.test(extension) || SCRIPT_FILE.test(extension) || extension === '.json' ? '' : extension,
    );
    const pair = at > 0 ? verbIn(termsOf(`${segments[at - 1]} ${name}`)) : undefined;
    const verb = pair?.others === 0 && /\p{L}/u.test(name) ? pair : verbIn(termsOf(name));
    if (!verb) return undefined;
    const followsId = isId(segments[at - 1] ?? '');
    if (verb.others > 0) {
      const isIdentifier = SCRIPT_FILE.test(segment) || /^[A-Za-z][a-z]+([A-Z][a-z]+)+$/.test(name);
      const maxOthers = isGrave(verb) && (verb.isFirst || verb.kind === 'sign-out') ? 2 : 1;
      if (this.isManualPage || verb.others > maxOthers + Number(isIdentifier)) return undefined;
      if (!isIdentifier && (this.isArticle || (verb.kind === 'visitor' && !name.includes('_')))) return undefined;
    }
    if (!isGrave(verb)) {
      const isDated = this.isDated && !followsId;
      const isList = name.toLowerCase() === 'archive' && !followsId;
      const isBasket = verb.kind === 'visitor' && /cart|basket/i.test(`${segments[at - 1]} ${name}`);
      const hasObject = this.hasObject || (isBasket && (this.parameters.length > 0 || at < segments.length - 1));
      return hasObject && !isDated && !isList && (followsId || !this.isManualPage) ? verb : undefined;
    }
    if (followsId && verb.others === 0) return verb;
    // Some applications do sign out at /logout.html.
    const isSubject = verb.kind === 'sign-out' ? this.isManualPage && at >= 2 && this.isInManual : this.isManualPage;
    return isSubject ? undefined : verb;
  }

  /** It is filed under a year, as a post is. */
  private get isDated(): boolean {
    return this.segments.some((segment) => YEAR.test(segment));
  }

  private get isInManual(): boolean {
    return this.segments.some((segment) => MANUAL_FOLDER.test(segment));
  }

  private verbOfParameter(name: string, value: string): Verb | undefined {
    const named = verbIn(termsOf(name));
    if (named && isGrave(named) && named.others <= 2) return named;
    const isSwitch = isId(value) || /^(|up|down|true|yes)$/.test(value);
    if (named?.isFirst && isSwitch && !YEAR.test(value) && (named.others === 0 || /_id$/.test(name))) return named;
    const valued = TEXT_NAME.test(name) ? undefined : verbIn(termsOf(value));
    if (!valued) return undefined;
    if (ACTION_NAME.test(name))
      return valued.kind !== 'change' || value !== 'archive' || this.hasObject ? valued : undefined;
    return valued.others === 0 && isGrave(valued) ? valued : undefined;
  }
}

function isId(text: string): boolean {
  return (NUMBER.test(text) && text !== '0') || UUID.test(text) || isRandom(text);
}

export function isRandom(text: string): boolean {
  return text.length <= MAX_RANDOM_LENGTH && RANDOM.test(text) && !NUMBER.test(text) && !WORDY.test(text);
}

/** Why a request for this URL may change something, when nothing is known of the link. */
export function actOfAddress(url: URL): Act | undefined {
  const { verbAct, tokenAct } = new Address(url);
  return wider(verbAct, tokenAct);
}
