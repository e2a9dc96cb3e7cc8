const PANEL_NAME =
  /(^|[\s_-])(tabs?|tabbed|tab-?(pane|panel|content|item)s?|accordion|collapse|collapsible|collapsed|expandable|disclosure|spoiler|faq|answer|code-?group|carousel|slides?|read-?more)($|[\s_-])/i;

/** Whether an element's tag, class or id is that of a widget which shows its parts in turn, or of such a part. */
export const isPanelName = (...names: (string | null | undefined)[]): boolean =>
  PANEL_NAME.test(names.join(' ').replace(/([a-z])([A-Z])/g, '$1-$2'));
