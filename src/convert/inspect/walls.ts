import type { Element } from 'domhandler';
import type { PageSignals } from '../../model.js';
import { looksLikeSignIn } from '../../url.js';
import { isInBoilerplate, MAX_SHORT_WORDS, type Outline } from './outline.js';

// An article about errors, sign-in or captchas uses the same words as a wall, but it is longer.
const MAX_NOTICE_WORDS = 40;
const MAX_ERROR_WORDS = 30;

const CHALLENGE_HEADLINE =
  /^(just a moment|checking your browser.*|pardon our interruption|are you a (human|robot)|(please )?verify(ing)? (that )?you('re| are) (a )?human|making sure you.re not a bot|ddos-guard)\W*($|\|)/i;
/** These head ordinary pages too, so the text has to bear them out. */
const VAGUE_HEADLINE = /^(attention required|one more step|access denied|security check|captcha)\W*($|\|)/i;
const BLOCKING_TEXT = /captcha|cloudflare|security check|blocked|\b(ro)?bots?\b|automated|reference #/i;
const CHALLENGE_TEXT =
  /\b((verify(ing)?|confirm|prove) (that )?you('re| are) ((a )?human|not a (ro)?bot)|(complete|solve) the (captcha|security check)|checking (your browser|if the site connection is secure)|enable javascript and cookies to continue|unusual traffic from your)/i;
const CHALLENGE_SOURCE = /captcha-delivery\.com|_Incapsula_Resource|px-captcha|challenge-platform\/.*orchestrate/;
const SIGN_IN = /\b(log|sign)[ -]?(in|on)\b|anmeld|connexion|iniciar sesi|登录|ログイン|로그인|войти/i;
/** A headline that says nothing else, unlike "How to sign in". */
const SIGN_IN_HEADLINE = /^(please )?(log|sign)[ -]?(in|on)( to .{1,40}| [|·–—-] .*)?\W*$/i;
const SIGN_IN_DEMAND =
  /\b((log|sign) ?in (to (continue|view|read|see|access)|required)|(must|need to) (be )?(log|sign)(ged|ed)? ?in|session (has )?expired)|^(please (log|sign) ?in|authentication required)\W*$/i;
const SUPPOSING = /^(if|when|once|after|before)\b/i;
const NOT_FOUND =
  /^\W*((oops|sorry|error)\W+)?(404\W+)?(error\W+)?(the |this |that )?(page )?(not found|could ?n[o']t be found|does ?n[o']t exist)\W*(404\W*)?$/i;

/** Recognises a page that stands in place of the content that was asked for. */
export function wallOf(outline: Outline, url: string | undefined): PageSignals['wall'] {
  if (outline.all('pre').length > 0) return undefined;
  // Terms or advertising can stand beside the form at any length, and a script may yet have to show it.
  if (SIGN_IN_HEADLINE.test(outline.headlines[0] ?? '') && passwordFields(outline).length > 0) return 'login-wall';
  if (outline.words > MAX_SHORT_WORDS) return undefined;
  if (isChallenge(outline)) return 'bot-challenge';
  if (isLoginWall(outline, url)) return 'login-wall';
  if (isNotFoundView(outline)) return 'not-found-view';
  return undefined;
}

function isChallenge(outline: Outline): boolean {
  return (
    outline.headlines.some((headline) => CHALLENGE_HEADLINE.test(headline)) ||
    (outline.headlines.some((headline) => VAGUE_HEADLINE.test(headline)) && BLOCKING_TEXT.test(outline.opening)) ||
    (outline.words <= MAX_NOTICE_WORDS && CHALLENGE_TEXT.test(outline.opening)) ||
    (outline.words <= MAX_NOTICE_WORDS &&
      outline.all('script', 'iframe').some(({ attribs }) => CHALLENGE_SOURCE.test(attribs.src ?? '')))
  );
}

function isLoginWall(outline: Outline, url: string | undefined): boolean {
  const headedSignIn = outline.headlines.some((headline) => SIGN_IN.test(headline));
  const atSignIn = url !== undefined && URL.canParse(url) && looksLikeSignIn(url);
  const isNotice = outline.words <= MAX_NOTICE_WORDS;
  if (passwordFields(outline).some((field) => !isInBoilerplate(field))) {
    const hasOtherFields = outline.all('input', 'button').length > 1;
    const looksLikeForm = hasOtherFields || outline.all('form').length > 0 || SIGN_IN.test(outline.opening);
    return headedSignIn || atSignIn || (isNotice && looksLikeForm);
  }
  if (!isNotice) return false;
  // Single sign-on asks for a name first, or offers only a button.
  const isNamedSignIn = (headedSignIn && atSignIn) || outline.headlines.some((line) => SIGN_IN_HEADLINE.test(line));
  if (isNamedSignIn && outline.all('form', 'button').some((control) => !isInBoilerplate(control))) return true;
  return outline.opening.split('\n', 2).some((line) => SIGN_IN_DEMAND.test(line) && !SUPPOSING.test(line));
}

function passwordFields(outline: Outline): Element[] {
  return outline.all('input').filter(({ attribs }) => attribs.type?.toLowerCase() === 'password');
}

function isNotFoundView(outline: Outline): boolean {
  if (outline.words > MAX_ERROR_WORDS) return false;
  if (outline.opening === '404') return true;
  const titleParts = outline.headlines.flatMap((headline) => headline.split(/ [|·] /));
  return [...titleParts, ...outline.opening.replace(/^404\n/, '').split('\n', 1)].some((line) => NOT_FOUND.test(line));
}
