export const LANDING_STYLE = `
.hero { max-width: 40rem; margin: clamp(1.5rem, 8vw, 4.5rem) auto 3rem; text-align: center; }
.hero h1 { font-size: clamp(2rem, 7vw, 3.25rem); letter-spacing: -.03em; text-wrap: balance; margin-bottom: 1rem; }
.hero p { font-size: 1.15rem; text-wrap: balance; margin-bottom: 1.75rem; }
.hero .copyable { max-width: 30rem; margin: auto; background: var(--card); text-align: left; }
.promises { display: grid; grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr)); gap: 1rem 2rem; margin: 0 0 2rem; padding: 0; list-style: none; }
.promises li { padding-top: 1rem; border-top: 2px solid var(--accent); }
.promises h2 { font-size: 1.1rem; }
details { border-top: 1px solid var(--line); }
details[open] { padding-bottom: 1.25rem; }
summary { display: flex; justify-content: space-between; padding: .8rem 0; font-weight: 600; cursor: pointer; }
summary::after { content: "+" / ""; color: var(--accent); }
[open] > summary::after { content: "−" / ""; }
.copyable { display: flex; align-items: start; border: 1px solid var(--line); border-radius: var(--radius); background: var(--well); }
.copyable pre { flex: 1; margin: 0; padding: 1rem; overflow-x: auto; border-radius: var(--radius); }
.copyable button { min-height: 2.5rem; margin: .4rem; font-size: .875rem; color: var(--accent); white-space: nowrap; }
@media (max-width: 34rem) { .copyable { flex-direction: column; align-items: stretch; } }
footer { margin-top: 2rem; text-align: center; }
`;

/** The buttons appear only where the browser lets a page copy. */
export const COPY_SCRIPT = `
for (const button of navigator.clipboard ? document.querySelectorAll(".copyable button") : []) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = button.dataset.done;
    setTimeout(() => button.textContent = label, 2000);
  });
}
`;
