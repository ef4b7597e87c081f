// Runs before the first paint of every page. The theme is the reader's own, so it is stored and not put in links.

const THEME_KEY = "sitegen-theme";
const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");

/** Storage can be switched off. The theme then lasts as long as the page. @param {() => string | null | void} use */
function tryStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

let chosen = tryStorage(() => localStorage.getItem(THEME_KEY));

function apply() {
  root.dataset.theme = chosen || (system.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

system.addEventListener("change", apply);
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("#theme-toggle"))) return;
  const next = root.dataset.theme === "dark" ? "light" : "dark";
  chosen = next;
  tryStorage(() => localStorage.setItem(THEME_KEY, next));
  apply();
});
apply();

// An embedded view must not show the site's header while its script loads.
root.toggleAttribute("data-embedded", /[#&]embed=1(&|$)/.test(location.hash));
