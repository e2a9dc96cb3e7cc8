// Notes the source of each Mermaid diagram as soon as it is parsed, before the library draws over it.
import { escapeHtml } from '../../../convert/markdown/rules/escape.js';
import { htmlInstead } from './serialize.js';

export function keepDiagramSources(): void {
  for (const diagram of document.querySelectorAll('pre.mermaid:not(:has(svg)), div.mermaid:not(:has(svg))')) {
    const source = escapeHtml(diagram.textContent.trim());
    if (source) htmlInstead.set(diagram, `<pre><code class="language-mermaid">${source}</code></pre>`);
  }
}
