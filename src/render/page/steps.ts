/**
 * Work in the page is written as generators, which pause after each action and say what to wait for, because only the
 * driver outside sees the network. `glance` waits for one frame and for requests; `settle` until content stops coming.
 * `tick` only lets the page's queued promises run, and the driver does not hear of it.
 */
export type Steps<Result = void> = Generator<Wait | 'tick', Result, void>;

export type Wait = 'glance' | 'settle';

export interface Report {
  /** Content is known to be missing. */
  loss(message: string): void;
}
