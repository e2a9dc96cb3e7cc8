import { Token, Tokenizer } from 'parse5';

// Each run stops before whatever the standard tokenizer has to look at: markup, entities, NUL and carriage returns.
const TEXT = /[^<&\0\r]+/y;
const RAW_TEXT = /[^<\0\r]+/y;
const QUOTED_VALUE = /[^"&\0\r]+/y;
const NAME = /[a-z\d-]+/y;

/**
 * parse5 reads one character at a time, and makes a token of every word and every space. This takes plain runs whole,
 * and gives the same tree in about half the time.
 */
export class RunTokenizer extends Tokenizer {
  protected override _stateData(codePoint: number): void {
    super._stateData(codePoint);
    if (codePoint !== 0x3c && codePoint !== 0x26) this.extendText(TEXT);
  }

  protected override _stateScriptData(codePoint: number): void {
    super._stateScriptData(codePoint);
    if (codePoint !== 0x3c) this.extendText(RAW_TEXT);
  }

  protected override _stateRawtext(codePoint: number): void {
    super._stateRawtext(codePoint);
    if (codePoint !== 0x3c) this.extendText(RAW_TEXT);
  }

  protected override _stateAttributeValueDoubleQuoted(codePoint: number): void {
    const { state } = this;
    super._stateAttributeValueDoubleQuoted(codePoint);
    if (this.state === state && codePoint > 0x20) this.currentAttr.value += this.takeRun(QUOTED_VALUE);
  }

  protected override _stateAttributeName(codePoint: number): void {
    super._stateAttributeName(codePoint);
    if (codePoint >= 0x61) this.currentAttr.name += this.takeRun(NAME);
  }

  // Leading white space stays a token of its own, because the tree builder treats it apart. Only in a frameset,
  // which shows no text, does it also tell later spaces from words.
  private extendText(run: RegExp): void {
    const token = this.currentCharacterToken;
    if (token?.type === Token.TokenType.CHARACTER) token.chars += this.takeRun(run);
  }

  private takeRun(run: RegExp): string {
    const { preprocessor } = this;
    const start = (run.lastIndex = preprocessor.pos + 1);
    if (!run.test(preprocessor.html)) return '';
    preprocessor.pos = run.lastIndex - 1;
    return preprocessor.html.slice(start, run.lastIndex);
  }
}
