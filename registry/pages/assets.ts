import { STYLE } from "./style.ts";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<path d="M12 1 2.5 4.5v7c0 5.5 4 9.7 9.5 11.5 5.5-1.8 9.5-6 9.5-11.5v-7z" fill="#5b5bd6"/>
<path d="M8 14.5v-2M12 14.5v-4.5M16 14.5v-7" stroke="#fff" stroke-width="2.4" stroke-linecap="round"/>
</svg>
`;

/** The files under /ui/ that pages refer to. */
export const ASSETS: Record<string, { type: string; text: string }> = {
  "site.css": { type: "text/css; charset=utf-8", text: STYLE },
  "icon.svg": { type: "image/svg+xml", text: ICON },
};

/** Does in the browser, for a static site, what `serve` does with the same form. */
export const CATALOG_SCRIPT = `{
  const form = document.querySelector(".filters");
  const list = document.querySelector(".servers");
  const rows = [...list.children].map((node) => ({ node, ...JSON.parse(node.dataset.facts) }));
  const apply = () => {
    const { q, grade, verdict, capability, sort } = Object.fromEntries(new FormData(form));
    const sign = sort.startsWith("-") ? -1 : 1;
    const place = (row) => (row.ranks[sort.replace("-", "")] ?? sign * Infinity) * sign;
    const found = rows.filter((row) =>
      q.toLowerCase().split(/\\s+/).every((word) => row.searchText.includes(word)) &&
      (!grade || row.grade === grade) && (!verdict || row.verdict === verdict) &&
      (!capability || row.capabilities.includes(capability))
    ).sort((a, b) => place(a) - place(b) || 0);
    list.replaceChildren(...found.map((row) => row.node));
    document.querySelector(".count").textContent =
      found.length + (found.length === 1 ? " server" : " servers");
  };
  const given = new URLSearchParams(location.search);
  for (const field of form.elements) if (given.has(field.name)) field.value = given.get(field.name);
  form.hidden = false;
  form.addEventListener("input", apply);
  apply();
}
`;
