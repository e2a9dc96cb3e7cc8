/**
 * Work in the page is written as generators, which pause after each action and say what to wait for, because only the
 * driver outside sees the network. `tick` only lets the page's queued promises run, and the driver does not hear of it.
 */
export type Steps<Result = void> = Generator<Wait | 'tick', Result, void>;

/**
 * `glance` waits for one frame, and settles if that started a request. `drain` waits for requests and for the work that
 * they start, whatever the page shows. `settle` waits until content stops coming.
 */
export type Wait = 'glance' | 'drain' | 'settle';

export interface Report {
  /** Content is known to be missing. */
  loss(message: string): void;
  /** Content may be missing. */
  doubt(message: string): void;
}
