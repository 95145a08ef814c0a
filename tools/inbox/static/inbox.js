// Keys and updates in place. Each key only presses a link or button that has it as data-key, so all works without this.
"use strict";
document.documentElement.classList.add("script");

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const current = () => one(".story.current") ?? one(".reading");
let busy = false, waiting = [], prefix = "";

function select(story, scroll = true) {
  if (!story?.matches(".story")) return;
  one(".story.current")?.classList.remove("current");
  story.classList.add("current");
  if (!scroll) return;
  story.focus({ preventScroll: true });
  story.scrollIntoView({ block: "nearest" });
}

// Of a story's entities, the one that the keys rate.
function choose(form) {
  one(".chosen")?.classList.remove("chosen");
  form?.classList.add("chosen");
  form?.closest("details")?.setAttribute("open", "");
}

function step(items, from, by) {
  return items[items.includes(from) ? items.indexOf(from) + by : 0];
}

function say(text) {
  one("#spoken").textContent = text;
  if (!one("#notice")) one("#page").append(Object.assign(document.createElement("div"), { id: "notice" }));
  (one("#notice span") ?? one("#notice")).textContent = text;
}

// Replace the page with the server's, and keep the reader's place: the same story, or else the next that is left.
async function load(address, options) {
  busy = true;
  try {
    const response = await fetch(address, options);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) {
      waiting = [];
      return say((one("[role=alert]", page) ?? page.body).textContent);
    }
    const stories = all(".story"), at = stories.indexOf(current());
    const places = at < 0 ? [] : [...stories.slice(at), ...stories.slice(0, at).reverse()].map((story) => story.id);
    const chosen = one(".chosen")?.dataset.entity, scrolled = one("nav").scrollTop;
    const top = current()?.getBoundingClientRect().top;
    one("#page").replaceWith(one("#page", page));
    one("nav").scrollTop = scrolled;
    const isNew = (story) => !stories.some((old) => old.id === story.id);
    const restored = address.endsWith("/undo") && all(".story").find(isNew);
    const story = restored || places.map((id) => document.getElementById(id)).find(Boolean);
    if (story && !restored) scrollBy(0, story.getBoundingClientRect().top - top);
    select(story);
    if (current()?.id === (places[0] ?? "")) {
      choose(all(".rating", current()).find((form) => form.dataset.entity === chosen));
    }
    one("#spoken").textContent = one("#notice span")?.textContent ?? "";
  } catch {
    waiting = [];
    say("The inbox does not answer. Is byname serve still running?");
  } finally {
    busy = false;
    while (waiting.length && !busy) press(waiting.shift());
  }
}

async function copy(button) {
  const code = one("code", button.closest(".export") ?? button.parentElement);
  try {
    await navigator.clipboard.writeText(code.textContent);
    say(`Copied ${button.dataset.copy || "the citation"}.`);
  } catch {
    button.closest("details")?.setAttribute("open", "");
    getSelection().selectAllChildren(code);
  }
}

function press(key) {
  if (busy) return waiting.push(key); // keys that are typed ahead act on the page that is coming
  const story = current();
  if (key === "j" || key === "k") return select(step(all(".story"), story, key === "j" ? 1 : -1) ?? story), true;
  if (key === "J" || key === "K") {
    const links = all(".followed a:not(.quiet), .followed [aria-current]");
    return step(links, one(".followed [aria-current]"), key === "J" ? 1 : -1)?.click(), true;
  }
  if (key === "r") return load(one("#page").dataset.here);
  if (key === "e" && story) {
    const forms = all(".rating", story), chosen = one(".chosen", story) ?? forms[0];
    const next = step(forms, chosen, 1) ?? forms[0];
    choose(next);
    return next && say(`Keys 1 to 4 now rate for ${next.dataset.entity}.`), true;
  }
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const own = story && (one(`.chosen ${selector}`, story) ?? one(selector, story));
  const target = own ?? all(selector).find((each) => !each.closest(".story"));
  if (target?.matches("input")) target.select();
  else if (target) target.click();
  else if (key === "/") press("g f");
  return target || key === "/";
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift" || one("dialog[open]")) return;
  if (event.target.matches("input:not([type=radio]), textarea, select")) return event.key === "Escape" && event.target.blur();
  const key = event.key === "Enter" && event.target.matches(".story") ? "o" : prefix + event.key;
  prefix = key === "g" ? "g " : "";
  if (event.key.length === 1 || key === "o") if (press(key)) event.preventDefault();
});

addEventListener("click", (event) => {
  // By the second click of a double click, the next item's button may have moved under the pointer.
  if (event.detail > 1 && event.target.closest(".decision button")) return event.preventDefault();
  if (event.target.matches("[data-help]")) one("#help").showModal();
  if (event.target.matches("[data-copy]") && !event.target.parentElement.open) {
    event.preventDefault();
    copy(event.target);
  }
  select(event.target.closest(".story"), false);
});

addEventListener("focusin", (event) => select(event.target.closest(".story"), false));

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (form.matches(".rating")) choose(form); // a rating may change the order of the story's entities
  if (!busy) load(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, event.submitter)) });
});

// When work in the background ends, show its result, unless that would move what someone is reading or typing.
setInterval(async () => {
  const banner = one("#working[data-status]");
  if (!banner || busy) return;
  const response = await fetch(banner.dataset.status).catch(() => null);
  if (!response?.ok || (await response.text()) || busy) return;
  const typed = all("input:not([type=hidden], [type=checkbox]), textarea").some((field) => field.value !== field.defaultValue);
  if (!typed && !current() && !scrollY && !one("main :focus, details[open], [role=alert]")) {
    return load(location.href);
  }
  delete banner.dataset.status;
  banner.firstChild.textContent = "Finished. ";
}, 1000);

select(document.getElementById(location.hash.slice(1)));
one(".quoted mark")?.scrollIntoView({ block: "center" });
