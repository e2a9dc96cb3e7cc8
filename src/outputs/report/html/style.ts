export const STYLE = `
:root {
  color-scheme: light dark;
  --ground: #f6f7f9; --card: #fff; --ink: #1b212b; --soft: #596373; --line: #dfe3e9; --link: #1856c4;
  --A: #1c7c4c; --B: #a15f00; --C: #c12f2f;
}
@media (prefers-color-scheme: dark) {
  :root {
    --ground: #13161b; --card: #1c2027; --ink: #e5e8ed; --soft: #9da7b6; --line: #313743; --link: #8ab4ff;
    --A: #55c48c; --B: #e8b04e; --C: #f57f7f;
  }
}
* { box-sizing: border-box; }
body { max-width: 78rem; margin: 0 auto; padding: 2rem 1rem; background: var(--ground); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 0 0 .75rem; font-size: 1rem; }
header p { margin: .2rem 0 1.25rem; color: var(--soft); }
section { margin-bottom: 1rem; padding: 1rem 1.25rem; background: var(--card); border: 1px solid var(--line);
  border-radius: 8px; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
button, input, select { font: inherit; color: inherit; }
button:enabled { cursor: pointer; }
.A { --grade: var(--A); } .B { --grade: var(--B); } .C { --grade: var(--C); }
.badge { display: inline-block; width: 1.6rem; border-radius: 4px; background: var(--grade); color: var(--card);
  font-weight: 700; line-height: 1.6rem; text-align: center; }

.overview { display: grid; grid-template-columns: 2fr 3fr; column-gap: 1rem; }
.chart button { display: grid; grid-template-columns: auto 1fr auto; gap: .35rem .6rem; align-items: center; width: 100%;
  padding: .45rem .5rem; border: 0; border-radius: 6px; background: none; text-align: left; }
.chart button:hover, .chart [aria-pressed=true] { background: var(--ground); box-shadow: 0 0 0 1px var(--line); }
.chart svg { grid-column: 1 / -1; width: 100%; height: 12px; border-radius: 3px; background: var(--line);
  fill: var(--grade); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .35rem 1.25rem; margin: 0; }
dt { color: var(--soft); } dd { margin: 0; }
.folders { max-height: 16rem; margin: 0; padding: 0; overflow-y: auto; }
.folders li { display: grid; grid-template-columns: 2fr 7rem 5rem 1fr; gap: 1rem; align-items: center; padding: .1rem 0; }
.folders svg { width: 100%; height: 8px; fill: var(--link); }

.controls { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; margin-bottom: .5rem; }
.controls > :not(output) { padding: .35rem .65rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); }
.controls :disabled { opacity: .45; }
#search { flex: 1 1 14rem; }
#range { margin: 0 .5rem; color: var(--soft); }
.sheet { overflow-x: auto; }
table { width: 100%; min-width: 48rem; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .5rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { color: var(--soft); font-weight: 600; white-space: nowrap; }
th[data-key] { width: 6.2rem; } th[data-key=grade] { width: 5rem; } th[data-key=name] { width: auto; }
th button { padding: 0; border: 0; background: none; }
th[data-key] button::after { content: ' ↕'; opacity: .45; }
th[aria-sort=ascending] button::after { content: ' ↑'; opacity: 1; }
th[aria-sort=descending] button::after { content: ' ↓'; opacity: 1; }
.share { text-align: right; font-variant-numeric: tabular-nums; }
.title, .name { display: block; unicode-bidi: isolate; }
.name, .notes { color: var(--soft); font-size: .87rem; }
.notes, th:last-child { padding-left: 1.5rem; }
.notes p { margin: 0 0 .2rem; }
.failed, .broken { color: var(--C); font-weight: 600; }
@media (max-width: 50rem) { .overview { grid-template-columns: 1fr; } }
`;
