/** What every page shares: colours in both schemes, type, the masthead, cards, buttons, fields and notices. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f4f5f9, #0e1118);
  --card: light-dark(#fff, #181c27);
  --well: light-dark(#f4f5f9, #11151e);
  --line: light-dark(#dfe2ec, #2c3243);
  --ink: light-dark(#161a26, #eceef5);
  --muted: light-dark(#565e73, #a2a9bd);
  --accent: light-dark(#3a4fe0, #93a1ff);
  --on-accent: light-dark(#fff, #0e1118);
  --tint: light-dark(#e9ecff, #20274a);
  --danger: light-dark(#a8201a, #ffb1ab);
  --danger-tint: light-dark(#fdeeed, #3a1a1a);
  --radius: 10px;
}
*, ::before, ::after { box-sizing: border-box; }
body {
  margin: 0;
  min-height: 100vh;
  background: radial-gradient(60rem 26rem at 50% -6rem, var(--tint), transparent) no-repeat var(--page);
  color: var(--ink);
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  overflow-wrap: anywhere;
}
.masthead, main { max-width: var(--width, 60rem); margin: 0 auto; padding: 0 1rem; }
main { padding-bottom: 2.5rem; }
.masthead { display: flex; align-items: center; justify-content: space-between; gap: 1rem; min-height: 4.25rem; }
.brand { display: flex; align-items: center; gap: .6rem; font-weight: 650; }
.brand svg { width: 1.75rem; height: 1.75rem; }
.masthead a { padding: .65rem 0 .65rem .65rem; font-size: .9375rem; }
h1, h2, h3 { margin: 0 0 .5rem; line-height: 1.2; letter-spacing: -.015em; }
h1 { font-size: 1.6rem; }
p { margin: 0 0 1rem; }
a { color: var(--accent); text-underline-offset: .2em; }
code, pre { font: .875rem/1.5 ui-monospace, "SF Mono", Menlo, Consolas, monospace; }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
.muted { color: var(--muted); }
.small { font-size: .875rem; }
.card {
  padding: clamp(1.25rem, 5vw, 2rem);
  border: 1px solid var(--line);
  border-radius: 16px;
  background: var(--card);
  box-shadow: 0 18px 40px -24px #161a2655;
}
.notice { padding: .75rem 1rem; border-radius: var(--radius); background: var(--danger-tint); color: var(--danger); }
button, input { font: inherit; accent-color: var(--accent); }
button, input[type=password] {
  min-height: 2.875rem;
  padding: 0 1rem;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--card);
  color: inherit;
}
input[type=password] { width: 100%; border-color: var(--muted); }
input[aria-invalid=true] { border-color: var(--danger); }
button { font-weight: 600; cursor: pointer; }
button:hover { background: var(--well); }
button.primary { border-color: transparent; background: var(--accent); color: var(--on-accent); }
button.primary:hover { filter: brightness(1.1); }
`;
