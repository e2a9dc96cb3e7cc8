/**
 * Work in the page is written as generators, which pause after each action and say what to wait for, because only the
 * driver outside sees the network. `tick` only lets the page's queued promises run, and the driver does not hear of it.
 */
export type Steps<Result = void> = Generator<Wait | 'tick', Result, void>;

/**
 * `glance` waits for one repaint, and settles if that started a request. `drain` waits for requests and for the work that
 * they start, whatever the page shows. `settle` waits until content stops coming.
 */
export type Wait = 'glance' | 'drain' | 'settle';

/** What the steps know to be missing from the content, and what may be. */
export const losses = new Set<string>();
export const doubts = new Set<string>();
