export interface Listeners {
  /** Elements that a script is waiting to see. */
  readonly unseen: Set<Element>;
  /** Addresses that scripts have added to the history. */
  readonly pushed: Set<string>;
  observesIntersections(): boolean;
  /** Has each observer of a lone, nearly empty element told again whether that is in view. */
  observeMarkersAfresh(): void;
  handlesScrollOf(element: HTMLElement): boolean;
  hasRouter(): boolean;
  /** Keeps the document from being left. Returns a test of whether a script tried, or routed, since the last test. */
  preventDepartures(): () => boolean;
}

/** Notes what the page's scripts listen for, so that nothing is scrolled or followed where no script would notice. */
export function watchListeners(): Listeners {
  const scrollTargets = new WeakSet<EventTarget>();
  const unseen = new Set<Element>();
  let hasRouter = false;

  // eslint-disable-next-line @typescript-eslint/unbound-method -- called with its target below
  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, type, ...rest) {
    if (type === 'scroll' || type === 'scrollend') scrollTargets.add(this ?? window);
    if (type === 'hashchange' || type === 'popstate' || type === 'navigate') hasRouter = true;
    addEventListener.call(this ?? window, type, ...rest);
  };

  const pushed = new Set<string>();
  // eslint-disable-next-line @typescript-eslint/unbound-method -- called with its history below
  const { pushState } = History.prototype;
  History.prototype.pushState = function (...values) {
    pushState.apply(this, values);
    pushed.add(location.href);
  };

  const observed = new Map<IntersectionObserver, Set<Element>>();
  window.IntersectionObserver = class extends IntersectionObserver {
    constructor(callback: IntersectionObserverCallback, options?: IntersectionObserverInit) {
      super((entries, observer) => {
        for (const entry of entries) if (entry.isIntersecting) unseen.delete(entry.target);
        callback.call(observer, entries, observer);
      }, options);
    }

    override observe(target: Element): void {
      super.observe(target);
      const targets = observed.get(this) ?? new Set();
      if (!targets.has(target)) unseen.add(target);
      observed.set(this, targets.add(target));
    }

    override unobserve(target: Element): void {
      super.unobserve(target);
      observed.get(this)?.delete(target);
    }

    override disconnect(): void {
      super.disconnect();
      observed.delete(this);
    }
  };

  function observeMarkersAfresh(): void {
    const LONGEST_MARKER = 30;
    const { prototype } = Object.getPrototypeOf(IntersectionObserver) as typeof IntersectionObserver;
    for (const [observer, targets] of observed) {
      const [marker] = targets;
      if (!marker || targets.size > 1 || marker.textContent.trim().length > LONGEST_MARKER) continue;
      prototype.unobserve.call(observer, marker);
      prototype.observe.call(observer, marker);
    }
  }

  function preventDepartures(): () => boolean {
    const placeNow = (): string => location.pathname + (/^#!?\/[^?]*/.exec(location.hash)?.[0] ?? '');
    let place = placeNow();
    let hasTried = false;
    addEventListener.call(navigation, 'navigate', (event) => {
      if ((event as NavigateEvent).destination.sameDocument) return;
      event.preventDefault();
      hasTried = true;
    });
    return () => {
      const hasLeft = hasTried || place !== placeNow();
      [hasTried, place] = [false, placeNow()];
      return hasLeft;
    };
  }

  const handlesScroll = (target: GlobalEventHandlers & EventTarget): boolean =>
    scrollTargets.has(target) || target.onscroll !== null;

  return {
    unseen,
    pushed,
    observeMarkersAfresh,
    preventDepartures,
    observesIntersections: () => observed.size > 0,
    handlesScrollOf: (element: HTMLElement): boolean =>
      element === document.scrollingElement ? [window, document].some(handlesScroll) : handlesScroll(element),
    hasRouter: () => hasRouter || window.onhashchange !== null || window.onpopstate !== null,
  };
}
