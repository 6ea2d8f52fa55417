/** The one style sheet of every page. It loads nothing, and follows the system's colour scheme. */
export const STYLE = `
:root {
  --page: #f7f7fa; --card: #fff; --well: #f0f0f5; --line: #e1e1ea;
  --ink: #1b1c26; --soft: #5c5f70; --accent: #4a47c9; --on-accent: #fff;
  --A: #13733a; --B: #0d6f78; --C: #855d00; --D: #b0430b; --F: #bd1c2d;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1016; --card: #181a23; --well: #222430; --line: #2c2f3d;
    --ink: #eaebf2; --soft: #a0a4b8; --accent: #a5a3ff; --on-accent: #14142b;
    --A: #5ed68c; --B: #55cfd9; --C: #edc353; --D: #ff9d5c; --F: #ff8089;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 1rem/1.55 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
}
header, main, footer { padding-inline: max(1rem, 50% - 34rem); }
header, footer { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: .4rem 2rem; }
header { padding-block: .8rem; background: var(--card); border-bottom: 1px solid var(--line); }
header a { color: var(--soft); text-decoration: none; font-size: .92rem; padding-block: .3rem; }
header nav { display: flex; flex-wrap: wrap; gap: 0 clamp(.5rem, 3vw, 1.25rem); }
time { white-space: nowrap; }
header a:hover, header a[aria-current] { color: var(--ink); }
header a[aria-current] { box-shadow: 0 2px var(--accent); }
header .brand { display: flex; align-items: center; gap: .5rem; color: var(--ink); font-weight: 700; font-size: 1.1rem; }
main { padding-block: 2.25rem 3rem; min-height: 78vh; }
footer { padding-block: 1.25rem; border-top: 1px solid var(--line); color: var(--soft); font-size: .85rem; }
article { max-width: 46rem; margin-inline: auto; }
a { color: var(--accent); text-underline-offset: .2em; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.skip { position: absolute; top: -4rem; padding: .5rem 1rem; background: var(--card); }
.skip:focus { top: .5rem; }
h1 { margin: 0; font-size: clamp(1.6rem, 5vw, 2.25rem); line-height: 1.2; letter-spacing: -.025em; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.15rem; letter-spacing: -.01em; }
h2 span { margin-left: .3rem; color: var(--soft); font-weight: 400; font-size: .9rem; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .6rem 0; }
code, pre { font: .82rem/1.5 var(--mono); }
pre { padding: .8rem 1rem; border-radius: .6rem; background: var(--well); white-space: pre-wrap; }
small, .fine, .legend, .count { color: var(--soft); font-size: .85rem; font-weight: 400; }
.lead { margin: .4rem 0 0; color: var(--soft); font-size: 1.08rem; }
.snippet { user-select: all; }
.card, .servers, .scale a, .scroll, .finding, .why {
  background: var(--card); border: 1px solid var(--line); border-radius: .75rem;
}
.notice { margin: 1rem 0; padding: .7rem 1rem; border-radius: .6rem; --hue: var(--C); }
.empty { padding: 2.5rem 1rem; text-align: center; color: var(--soft); }

.mark, .pill { --hue: var(--soft); }
.mark, .pill, .notice { color: var(--hue); background: color-mix(in srgb, var(--hue) 11%, var(--card)); }
.mark {
  display: grid; place-items: center; flex: none; width: 2em; height: 2em; border-radius: .5em;
  font-size: 1.2rem; font-weight: 800; line-height: 1;
  box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--hue) 30%, transparent);
}
.pills { display: inline-flex; flex-wrap: wrap; gap: .3rem; vertical-align: middle; }
.pill { padding: .1rem .6rem; border-radius: 1rem; font-size: .78rem; line-height: 1.5; font-weight: 600; letter-spacing: 0; white-space: nowrap; }
.A, .clear { --hue: var(--A); }
.B { --hue: var(--B); }
.C, .review, .medium { --hue: var(--C); }
.D, .high, .fs_write, .query { --hue: var(--D); }
.F, .block, .critical, .exec { --hue: var(--F); }
.tags { display: flex; flex-wrap: wrap; gap: .3rem; }
.tags > * { padding: .1rem .45rem; border-radius: .35rem; background: var(--well); color: var(--soft); font-size: .76rem; }
.tags :is(.exec, .fs_write, .query) { color: var(--hue); background: color-mix(in srgb, var(--hue) 9%, var(--card)); }

.scale { display: grid; grid-template-columns: repeat(5, 1fr); gap: .75rem; margin: 1.5rem 0; }
.scale a { display: grid; grid-template-columns: auto 1fr; align-items: center; gap: 0 .7rem; padding: .7rem; color: inherit; text-decoration: none; line-height: 1.25; }
.scale a:hover, .scale a[aria-current] { border-color: var(--accent); }
.scale .mark { grid-row: span 2; }
.scale .gist { color: var(--soft); font-size: .78rem; }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: .6rem; }
.filters label { display: grid; flex: 1 1 7.5rem; gap: .2rem; color: var(--soft); font-size: .78rem; font-weight: 600; }
.filters .search { flex: 6 1 17rem; }
input, select, button {
  width: 100%; height: 2.6rem; padding: 0 .7rem; border: 1px solid var(--line); border-radius: .55rem;
  background: var(--card); color: var(--ink); font: inherit; font-size: 1rem; font-weight: 400;
}
select {
  appearance: none; padding-right: 1.7rem; font-size: .92rem;
  background: conic-gradient(from -45deg at 50% 100%, var(--soft) 90deg, transparent 0) right .7rem center / .6rem .3rem no-repeat var(--card);
}
::placeholder { color: var(--soft); }
button { width: auto; padding: 0 1.2rem; border: 0; background: var(--accent); color: var(--on-accent); font-weight: 600; cursor: pointer; }
.count { margin: 1.1rem 0 .5rem; }
.servers { margin: 0; padding: 0; list-style: none; overflow: hidden; }
.servers:empty { display: none; }
.servers li { position: relative; display: grid; grid-template-columns: auto minmax(0, 1fr) 17rem 7.5rem; align-items: center; gap: .4rem 1rem; padding: .8rem 1rem; }
.servers li + li { border-top: 1px solid var(--line); }
.servers li:hover, .servers li:focus-within { background: color-mix(in srgb, var(--accent) 5%, var(--card)); }
.about a { margin-right: .6rem; color: inherit; font-weight: 650; text-decoration: none; }
.about a::after { content: ""; position: absolute; inset: 0; }
.about code { display: inline-block; color: var(--soft); font-size: .74rem; }
.about p { margin: 0; color: var(--soft); font-size: .9rem; }
.standing { display: grid; justify-items: end; gap: .15rem; color: var(--soft); font-size: .78rem; }
.standing .pills { justify-content: end; }
.standing small { font-size: inherit; }
.pager { display: flex; justify-content: center; gap: 1.5rem; margin-top: 1.25rem; color: var(--soft); }

.headline { display: flex; align-items: center; gap: 1.25rem; }
.headline > .mark { font-size: clamp(1.9rem, 7vw, 2.6rem); }
.why p { margin: .15rem 0; }
.why { margin: 1.5rem 0 0; padding: .85rem 1.25rem; font-size: 1.08rem; border-left: 4px solid var(--accent); }
.why.block, .why.review { border-left-color: var(--hue); }
.columns { display: grid; grid-template-columns: minmax(0, 1fr) 21rem; gap: 0 2.25rem; }
aside { padding-top: 1.4rem; }
.card { margin-top: 1rem; padding: 1rem 1.1rem; }
.card h2 { margin-top: 0; font-size: 1rem; }
.card > :last-child { margin-bottom: 0; }
.rule:target { border-color: var(--accent); }
dl { display: grid; grid-template-columns: 5.2rem minmax(0, 1fr); gap: .45rem .5rem; align-items: baseline; font-size: .87rem; }
dt { color: var(--soft); }
dd { margin: 0; }
dd code { font-size: .76rem; }
.gauge { display: grid; grid-template-columns: 7rem 1fr 2.6rem; align-items: center; gap: .5rem; margin-top: .3rem; color: var(--soft); font-size: .85rem; }
.gauge span { text-align: right; font-variant-numeric: tabular-nums; }
progress { appearance: none; width: 100%; height: .4rem; border: 0; border-radius: 1rem; overflow: hidden; background: var(--well); }
progress::-webkit-progress-bar { background: var(--well); }
progress::-webkit-progress-value { background: var(--accent); }
progress::-moz-progress-bar { background: var(--accent); }
.scroll { overflow-x: auto; }
.matrix { width: 100%; border-collapse: collapse; overflow-wrap: normal; }
.matrix th, .matrix td { padding: .4rem .6rem; text-align: center; font-weight: 400; }
.matrix thead th { color: var(--soft); font-size: .76rem; font-weight: 600; line-height: 1.25; padding-block: .65rem; }
.matrix tbody tr:hover > * { background: var(--well); }
.matrix tbody tr { border-top: 1px solid var(--line); }
.matrix th:first-child { position: sticky; left: 0; min-width: 9.5rem; padding-left: 1rem; background: var(--card); text-align: left; overflow-wrap: anywhere; }
.dot { display: inline-block; width: .8rem; height: .8rem; color: var(--hue, var(--accent)); border: 2px solid; border-radius: 50%; vertical-align: -.08em; }
.dot.declared { background: linear-gradient(90deg, currentColor 50%, transparent 50%); }
.dot.observed { background: currentColor; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; font-size: .8rem; }
.finding { margin-top: .5rem; padding: 0 1rem; }
summary { padding: .7rem 0; cursor: pointer; }
summary::marker { color: var(--soft); }
summary small { margin-left: .5rem; white-space: nowrap; }
figure { margin: 0 0 .8rem; }
blockquote { margin: .25rem 0 0; padding: .5rem .8rem; border-radius: .4rem; background: var(--well); font-size: .9rem; }
.timeline, .meanings { margin: 0; padding: 0; list-style: none; }
.timeline li { position: relative; display: flex; gap: .9rem; padding-bottom: .9rem; }
.timeline li:not(:last-child)::before { content: ""; position: absolute; inset: 2.1rem auto .15rem calc(.95rem - 1px); width: 2px; background: var(--line); }
.timeline .mark, .meanings .mark { font-size: .95rem; }
.timeline p { margin: .15rem 0; font-size: .92rem; }
.meanings li { display: flex; align-items: center; gap: .8rem; margin: .55rem 0; }
.meanings .pill { flex: 0 0 6.2rem; text-align: center; }
.steps li { margin: 1.1rem 0; }

@media (max-width: 56rem) {
  main { padding-top: 1.5rem; }
  .columns { grid-template-columns: minmax(0, 1fr); }
  .scale { gap: .4rem; }
  .scale a { grid-template-columns: 1fr; justify-items: center; gap: .3rem; padding: .5rem 0; }
  .scale .gist { display: none; }
  .filters { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); }
  .filters .search { grid-column: span 3; }
  .filters label:last-of-type { grid-column: span 2; }
  .headline { align-items: start; gap: 1rem; }
  .matrix td, .matrix thead th + th { padding-inline: .25rem; }
  .matrix thead th { vertical-align: bottom; }
  .matrix thead span { display: inline-block; writing-mode: vertical-rl; rotate: 180deg; white-space: nowrap; }
  .servers li { grid-template-columns: auto minmax(0, 1fr); align-items: start; gap: .35rem .8rem; }
  .servers .mark { grid-row: span 3; }
  .servers .tags:empty { display: none; }
  .about code { display: block; }
  .standing { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem; }
}
`;
