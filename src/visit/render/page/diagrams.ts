import type { Markup } from './markup.js';
import type { Serializer } from './serialize.js';

/** Notes the source of each Mermaid diagram as soon as it is parsed, before the library draws over it. */
export function keepDiagramSources(serializer: Serializer, markup: Markup): void {
  const keep = (): void => {
    for (const diagram of document.querySelectorAll('pre.mermaid:not(:has(svg)), div.mermaid:not(:has(svg))')) {
      const source = markup.escapeText(diagram.textContent.trim());
      if (source) serializer.replaced.set(diagram, `<pre><code class="language-mermaid">${source}</code></pre>`);
    }
  };
  document.addEventListener('readystatechange', keep, { once: true });
}
