// Spares a page that runs nothing its layout and painting. Its copy needs only its styles.

const unlaid = new CSSStyleSheet();

export function putOffLayout(): void {
  unlaid.replaceSync(':root { content-visibility: hidden }');
  document.adoptedStyleSheets = [unlaid];
}

export function resumeLayout(): void {
  unlaid.disabled = true;
}

/** What is put off counts as hidden, so the page is shown for as long as `read` takes, which is less than a repaint. */
export function whileShown<Result>(read: () => Result): Result {
  const wasShown = unlaid.disabled;
  unlaid.disabled = true;
  const result = read();
  unlaid.disabled = wasShown;
  return result;
}
