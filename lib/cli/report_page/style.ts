export const REPORT_STYLE = `
body {
  --width: 72rem;
  --second: light-dark(#0e9f8e, #4fd6c3);
  --good: light-dark(#0b6b4b, #7fe0b4);
  --good-tint: light-dark(#e3f6ee, #12332a);
  --late: light-dark(#e0623a, #ff9472);
  font-variant-numeric: tabular-nums;
  overflow-wrap: break-word;
  print-color-adjust: exact;
}
main { display: grid; grid-template-columns: repeat(6, minmax(0, 1fr)); gap: 1rem; padding-top: 2.25rem; }
main > * { grid-column: span 6; }
header p, footer p, .notice { margin: 0; }
h1 { font-size: 2rem; }
h2 { margin: 0; font-size: 1rem; }
.eyebrow { color: var(--accent); font-size: .8125rem; font-weight: 650; letter-spacing: .06em; text-transform: uppercase; }
.card { padding: 1.1rem 1.25rem; box-shadow: none; break-inside: avoid; }
.head { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: .25rem 1rem; margin-bottom: 1rem; }
.tile { grid-column: span 3; display: flex; flex-direction: column; gap: .2rem; }
.tile h2 { color: var(--muted); font-size: .875rem; font-weight: 500; letter-spacing: 0; }
.tile strong { margin-top: auto; font-size: clamp(1.2rem, 5vw, 2rem); line-height: 1.2; letter-spacing: -.02em; }
.change { padding: .1rem .5rem; border-radius: 1rem; background: var(--well); color: var(--ink); font-weight: 600; white-space: nowrap; }
.change.better { background: var(--good-tint); color: var(--good); }
.change.worse { background: var(--danger-tint); color: var(--danger); }
.was { display: inline-block; }
.first { --bar: var(--accent); }
.second { --bar: var(--second); }
.late { --bar: var(--late); }
.key::before { content: ""; display: inline-block; width: .6rem; height: .6rem; margin: 0 .35rem 0 .6rem; border-radius: 3px; background: var(--bar); }
.chart { position: relative; margin: 1.4rem 0 1.6rem 3.75rem; height: 10rem; font-size: .75rem; color: var(--muted); }
.rule { position: absolute; inset-inline: 0; border-top: 1px solid var(--line); }
.rule span { position: absolute; right: calc(100% + .5rem); translate: 0 -50%; white-space: nowrap; }
.columns { position: absolute; inset: 0; display: flex; }
.column { position: relative; flex: 1; min-width: 0; display: flex; align-items: end; justify-content: center; gap: 4%; }
.column i { flex: 0 1 36%; max-width: 1.75rem; border-radius: 4px 4px 0 0; background: var(--bar); }
.column i:only-of-type { flex-basis: 64%; max-width: 2.5rem; }
.column:hover { background: color-mix(in srgb, var(--tint) 55%, transparent); }
.column span { position: absolute; top: calc(100% + .4rem); white-space: nowrap; }
.bars { display: grid; grid-template-columns: auto 1fr auto; align-items: center; gap: .7rem .9rem; font-size: .875rem; }
.track { display: block; min-width: 3rem; height: .55rem; border-radius: 1rem; background: var(--well); }
.track i { display: block; height: 100%; border-radius: inherit; background: var(--bar); }
.bars b { text-align: right; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .875rem; }
th, td { padding: .5rem .6rem; text-align: right; white-space: nowrap; }
thead th { color: var(--muted); font-weight: 500; }
tbody > tr > * { border-top: 1px solid var(--line); }
th:first-child { padding-left: 0; text-align: left; }
tr > :last-child { padding-right: 0; }
tbody th { min-width: 8rem; font-weight: 550; white-space: normal; }
tr.muted th { font-weight: 400; }
.share { display: grid; grid-template-columns: 1fr 3.2rem; align-items: center; gap: .4rem; }
@media (min-width: 52rem) {
  .tile, .third { grid-column: span 2; }
  .half { grid-column: span 3; }
  .wide { grid-column: span 4; }
}
@media (max-width: 36rem) {
  .minor { display: none; }
  .card { padding: .9rem; }
}
`;
