export const EXIT = { done: 0, fatal: 1, usage: 2, partial: 3, SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
