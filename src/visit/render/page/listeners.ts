// Notes what the page's scripts listen for, so that nothing is scrolled or followed where no script would notice.

const scrollTargets = new WeakSet<EventTarget>();
/** Elements that a script is waiting to see. */
export const unseenElements = new Set<Element>();
let hearsRoutes = false;

// eslint-disable-next-line @typescript-eslint/unbound-method -- called with its target below
const { addEventListener } = EventTarget.prototype;
EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, type, ...rest) {
  if (type === 'scroll' || type === 'scrollend') scrollTargets.add(this ?? window);
  if (type === 'hashchange' || type === 'popstate' || type === 'navigate') hearsRoutes = true;
  addEventListener.call(this ?? window, type, ...rest);
};

/** Addresses that scripts have added to the history. */
export const pushedUrls = new Set<string>();
// eslint-disable-next-line @typescript-eslint/unbound-method -- called with its history below
const { pushState } = History.prototype;
History.prototype.pushState = function (...values) {
  pushState.apply(this, values);
  pushedUrls.add(location.href);
};

const observed = new Map<IntersectionObserver, Set<Element>>();
window.IntersectionObserver = class extends IntersectionObserver {
  constructor(callback: IntersectionObserverCallback, options?: IntersectionObserverInit) {
    super((entries, observer) => {
      for (const entry of entries) if (entry.isIntersecting) unseenElements.delete(entry.target);
      callback.call(observer, entries, observer);
    }, options);
  }

  override observe(target: Element): void {
    super.observe(target);
    const targets = observed.get(this) ?? new Set();
    if (!targets.has(target)) unseenElements.add(target);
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

/** Has each observer of a lone, nearly empty element told again whether that is in view. */
export function observeMarkersAfresh(): void {
  const LONGEST_MARKER = 30;
  const { prototype } = Object.getPrototypeOf(IntersectionObserver) as typeof IntersectionObserver;
  for (const [observer, targets] of observed) {
    const [marker] = targets;
    if (!marker || targets.size > 1 || marker.textContent.trim().length > LONGEST_MARKER) continue;
    prototype.unobserve.call(observer, marker);
    prototype.observe.call(observer, marker);
  }
}

/** Keeps the document from being left. Returns a test of whether a script tried, or routed, since the last test. */
export function preventDepartures(): () => boolean {
  const addressNow = (): string => location.pathname + (/^#!?\/[^?]*/.exec(location.hash)?.[0] ?? '');
  let address = addressNow();
  let hasTried = false;
  addEventListener.call(navigation, 'navigate', (event) => {
    if ((event as NavigateEvent).destination.sameDocument) return;
    event.preventDefault();
    hasTried = true;
  });
  return () => {
    const hasLeft = hasTried || address !== addressNow();
    [hasTried, address] = [false, addressNow()];
    return hasLeft;
  };
}

const handlesScroll = (target: GlobalEventHandlers & EventTarget): boolean =>
  scrollTargets.has(target) || target.onscroll !== null;

export const handlesScrollOf = (element: HTMLElement): boolean =>
  element === document.scrollingElement ? [window, document].some(handlesScroll) : handlesScroll(element);
export const observesIntersections = (): boolean => observed.size > 0;
export const hasRouter = (): boolean => hearsRoutes || window.onhashchange !== null || window.onpopstate !== null;
