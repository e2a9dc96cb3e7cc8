import { html, Token, Tokenizer, TokenizerMode, type Parser, type TreeAdapterTypeMap } from 'parse5';
import { codeAt } from '../text/code-at.js';
import { remembered } from '../text/remembered.js';

// Each run stops before whatever the standard tokenizer has to look at: markup, entities and NUL.
const TEXT = /[^<&\0]+/y;
const RAW_TEXT = /[^<\0]*(?:<(?![/!])[^<\0]*){0,1000}/y;
const COMMENT = /[^<\0-]+/y;
const IN_DOUBLE_QUOTES = /[^"&\0]+/y;
const IN_SINGLE_QUOTES = /[^'&\0]+/y;
/** What follows the name of an attribute that holds no entity. */
const PLAIN_VALUE = /="[^"&\0]*"|='[^'&\0]*'|=[^\s"'&\0>][^\s&\0>]*(?=[ \t\n\f>])|(?=[/>]|[ \t\n\f]+[^ \t\n\f=])/y;
const [SPACE, QUOTE, AMPERSAND, APOSTROPHE, SLASH] = [0x20, 0x22, 0x26, 0x27, 0x2f];
const [LESS_THAN, EQUALS, GREATER_THAN, DELETE] = [0x3c, 0x3d, 0x3e, 0x7f];
/** A state that parse5 does not export. */
const BEFORE_ATTRIBUTE_NAME = 31;

const { TAG_ID } = html;
const { CHARACTER, WHITESPACE_CHARACTER } = Token.TokenType;
/** In these, white space stays where it is and the words after it go elsewhere. */
const HOLDS_NO_WORDS = new Set([TAG_ID.HEAD, TAG_ID.NOSCRIPT, TAG_ID.TEMPLATE, TAG_ID.COLGROUP, TAG_ID.FRAMESET]);

/** V8 compares a name that is cut from the page letter by letter, and a remembered one by its address. */
const sharedName = remembered((name) => name);
/** The last name met with each small hash. Finding it here takes no copy from the source. */
const lastNames = new Array<string>(1024).fill('');

const isSpace = (code: number): boolean => code === SPACE || code === 0x0a || code === 0x09 || code === 0x0c;
const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

/**
 * parse5 reads one character at a time, and makes a token of every word and every space. This takes plain runs whole,
 * leaves the rest to parse5, and gives the same tree.
 */
export class RunTokenizer<Nodes extends TreeAdapterTypeMap> extends Tokenizer {
  constructor(private readonly parser: Parser<Nodes>) {
    super(parser.options, parser);
    this.preprocessor.bufferWaterline = Infinity;
  }

  /** Reads a whole source. Its line ends are made alike first, so that no run has to stop at one. */
  read(source: string): void {
    this.write(source.includes('\r') ? source.replace(/\r\n?/g, '\n') : source, true);
  }

  protected override _stateData(codePoint: number): void {
    if (codePoint === LESS_THAN ? this.readTag() : this.readText(codePoint)) return;
    super._stateData(codePoint);
    // Only in a frameset, which shows no text, does the tree builder tell later spaces from words.
    const token = this.currentCharacterToken;
    if (codePoint !== LESS_THAN && codePoint !== AMPERSAND && token?.type === CHARACTER)
      token.chars += this.takeRun(TEXT);
  }

  protected override _stateScriptData(codePoint: number): void {
    if (!this.readRawText(codePoint)) super._stateScriptData(codePoint);
  }

  protected override _stateRawtext(codePoint: number): void {
    if (!this.readRawText(codePoint)) super._stateRawtext(codePoint);
  }

  protected override _stateComment(codePoint: number): void {
    const { state } = this;
    super._stateComment(codePoint);
    if (this.state === state && codePoint > 0) (this.currentToken as Token.CommentToken).data += this.takeRun(COMMENT);
  }

  protected override _stateBeforeAttributeName(codePoint: number): void {
    if (!this.isAt(codePoint) || !this.readAttributes(this.preprocessor.pos))
      super._stateBeforeAttributeName(codePoint);
  }

  protected override _stateAttributeValueDoubleQuoted(codePoint: number): void {
    const { state } = this;
    super._stateAttributeValueDoubleQuoted(codePoint);
    if (this.state === state && codePoint > 0) this.currentAttr.value += this.takeRun(IN_DOUBLE_QUOTES);
  }

  protected override _stateAttributeValueSingleQuoted(codePoint: number): void {
    const { state } = this;
    super._stateAttributeValueSingleQuoted(codePoint);
    if (this.state === state && codePoint > 0) this.currentAttr.value += this.takeRun(IN_SINGLE_QUOTES);
  }

  /** Not so at the end of the source, or after a pair of surrogates. */
  private isAt(codePoint: number): boolean {
    return codePoint > 0 && codePoint <= 0xffff;
  }

  /** Reads as much as is plain of the tag that starts here, and says whether any was. */
  private readTag(): boolean {
    const { html: source, pos } = this.preprocessor;
    const isEnd = codeAt(source, pos + 1) === SLASH;
    const start = isEnd ? pos + 2 : pos + 1;
    const end = endOfName(source, start);
    const after = codeAt(source, end);
    if (!isLetter(codeAt(source, start)) || !(after === GREATER_THAN || after === SLASH || isSpace(after)))
      return false;
    if (isEnd) this._createEndTagToken();
    else this._createStartTagToken();
    (this.currentToken as Token.TagToken).tagName = nameAt(source, start, end);
    this.state = BEFORE_ATTRIBUTE_NAME;
    this.readAttributes(end);
    return true;
  }

  /** Reads on to the tag's end, or to an attribute that is not plain. Says whether it got anywhere. */
  private readAttributes(start: number): boolean {
    const { preprocessor } = this;
    const source = preprocessor.html;
    const token = this.currentToken as Token.TagToken;
    for (let at = start; ;) {
      let code = codeAt(source, at);
      while (isSpace(code)) code = codeAt(source, ++at);
      if (code === GREATER_THAN || (code === SLASH && codeAt(source, at + 1) === GREATER_THAN)) {
        token.selfClosing = code === SLASH;
        preprocessor.pos = code === SLASH ? at + 1 : at;
        this.state = TokenizerMode.DATA;
        this.emitCurrentTagToken();
        return true;
      }
      const nameEnd = (PLAIN_VALUE.lastIndex = endOfName(source, at));
      if (nameEnd === at || !PLAIN_VALUE.test(source)) {
        // parse5 has read the first character, if this is its turn.
        if (at > preprocessor.pos) preprocessor.pos = at - 1;
        return at > start;
      }
      const name = nameAt(source, at, nameEnd);
      at = PLAIN_VALUE.lastIndex;
      const first = codeAt(source, nameEnd + 1);
      const quotes = first === QUOTE || first === APOSTROPHE ? 1 : 0;
      const value = source.slice(nameEnd + 1 + quotes, at - quotes);
      if (Token.getTokenAttr(token, name) === null) token.attrs.push({ name, value });
    }
  }

  /** Reads the text that starts here as one piece of the source, and says whether it could. */
  private readText(codePoint: number): boolean {
    if (this.currentCharacterToken || !this.isAt(codePoint)) return false;
    const { html: source, pos } = this.preprocessor;
    let blankEnd = pos;
    while (isSpace(codeAt(source, blankEnd))) blankEnd++;
    const isBlank = codeAt(source, blankEnd) === LESS_THAN || (blankEnd > pos && this.treatsBlankApart());
    const end = isBlank ? blankEnd : endOfRun(TEXT, source, blankEnd);
    if (end === pos) return false;
    this._createCharacterToken(end > blankEnd ? CHARACTER : WHITESPACE_CHARACTER, source.slice(pos, end));
    this.preprocessor.pos = end - 1;
    return true;
  }

  private readRawText(codePoint: number): boolean {
    const { html: source, pos } = this.preprocessor;
    const end = this.isAt(codePoint) ? endOfRun(RAW_TEXT, source, pos) : pos;
    if (end === pos) return false;
    this._emitChars(source.slice(pos, end));
    this.preprocessor.pos = end - 1;
    return true;
  }

  private treatsBlankApart(): boolean {
    const { skipNextNewLine, openElements } = this.parser;
    return skipNextNewLine || openElements.stackTop < 1 || HOLDS_NO_WORDS.has(openElements.currentTagId!);
  }

  private takeRun(run: RegExp): string {
    const { preprocessor } = this;
    const start = preprocessor.pos + 1;
    const end = endOfRun(run, preprocessor.html, start);
    preprocessor.pos = end - 1;
    return preprocessor.html.slice(start, end);
  }
}

function endOfRun(run: RegExp, source: string, start: number): number {
  run.lastIndex = start;
  return run.test(source) ? run.lastIndex : start;
}

/** The end of a name in ASCII. */
function endOfName(source: string, start: number): number {
  for (let at = start; ; at++) {
    const code = codeAt(source, at);
    if (!(code > SPACE && code < DELETE) || code === EQUALS || code === SLASH || code === GREATER_THAN) return at;
  }
}

function nameAt(source: string, start: number, end: number): string {
  const length = end - start;
  const slot = (codeAt(source, start) * 131 + codeAt(source, end - 1) * 37 + length * 7) % lastNames.length;
  const last = lastNames[slot]!;
  let same = 0;
  if (last.length === length) while (same < length && codeAt(last, same) === codeAt(source, start + same)) same++;
  return same === length ? last : (lastNames[slot] = sharedName(source.slice(start, end).toLowerCase()));
}
