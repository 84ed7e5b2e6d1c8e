// Article text only ever reaches the page as text nodes.
const $ = (id) => document.getElementById(id);
const annotator = new URLSearchParams(location.search).get("annotator")?.normalize().trim() ?? "";
const state = await (await fetch(`state?${new URLSearchParams({ annotator })}`)).json();
const sets = {};
for (const [item, task] of Object.entries(state.tasks)) (sets[task.set] ??= []).push({ item, ...task });
const names = Object.keys(sets);
const drafts = new Map(); // unsaved edits, which outlive a look at another task
let set, place, cursor, anchor;
let queue = Promise.resolve(); // Keys typed during a save wait for it, and so reach the next task.

const task = () => sets[set][place];
const isJudged = ({ item }) => item in state.answers;
const answer = () => drafts.get(task().item) ?? state.answers[task().item] ?? task().mentions ?? [];
const selection = () => [Math.min(cursor, anchor), Math.max(cursor, anchor) + 1];
const edit = (value) => drafts.set(task().item, value);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function act(action) {
  queue = queue.then(action).then(draw);
}

function button(action, ...children) {
  return element("button", { onclick: () => act(action) }, ...children);
}

function suggest(values) {
  $("known").replaceChildren(...values.map((value) => element("option", { value })));
}

function go(name, number) {
  [set, place, cursor, anchor] = [name, Math.max(0, Math.min(number, sets[name].length - 1)), 0, 0];
}

function open(name, from = 0) {
  const later = sets[name].findIndex((other, number) => number >= from && !isJudged(other));
  const first = later >= 0 ? later : sets[name].findIndex((other) => !isJudged(other));
  go(name, first >= 0 ? first : from);
}

function label(name) {
  const [start, end] = selection();
  const touched = answer().filter((mention) => mention.start < end && start < mention.end);
  const others = answer().filter((mention) => !touched.includes(mention));
  // With nothing selected, a key relabels the whole mention under the cursor.
  const span = end - start === 1 && touched.length ? touched[0] : { start, end };
  edit([...others, ...(name ? [{ start: span.start, end: span.end, label: name }] : [])].sort((a, b) => a.start - b.start));
  anchor = cursor;
}

function pick(option) {
  if (option) edit(answer().includes(option) ? answer().filter((other) => other !== option) : [...answer(), option]);
}

function move(to, extend) {
  cursor = Math.max(0, Math.min(to, task().tokens.length - 1));
  if (!extend) anchor = cursor;
}

function complain(message) {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}

async function save() {
  const { item, mentions } = task();
  const value = answer();
  if (!mentions && !value.length) return complain("Pick at least one label, or press ↓ to skip this one.");
  try {
    const body = JSON.stringify({ annotator, item, [mentions ? "mentions" : "ranking"]: value });
    const reply = await fetch("judgments", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    if (!reply.ok) return complain(`Not saved: ${await reply.text()}`);
  } catch {
    return complain("Not saved: kgannot review does not answer. Start it again on this port, and press Enter.");
  }
  complain("");
  state.answers[item] = value;
  drafts.delete(item);
  open(set, place + 1);
}

function drawSentence() {
  const { tokens, mentions, span } = task();
  const [first, last] = mentions ? selection() : [0, 0];
  const nodes = tokens.map((token, at) => {
    const className = first <= at && at < last ? "token selected" : "token";
    return [element("span", { className, onclick: (event) => act(() => move(at, event.shiftKey)) }, token), " "];
  });
  for (const { start, end, label } of mentions ? answer() : span ? [{ start: span[0], end: span[1] }] : []) {
    const mark = element("mark", {}, ...nodes.slice(start, end).flat().slice(0, -1));
    if (label) mark.dataset.label = label;
    nodes.fill([], start, end)[start] = [mark, " "];
  }
  $("sentence").replaceChildren(...nodes.flat());
}

function drawChoices() {
  const { mentions, options } = task();
  const choices = mentions ? state.labels : [...new Set([...options, ...answer()])];
  $("choices").className = mentions ? "" : "ranking";
  $("choices").replaceChildren(...choices.map((choice, number) => {
    const node = button(() => (mentions ? label : pick)(choice), element("kbd", {}, `${number + 1}`), " ", choice);
    if (mentions) node.dataset.label = choice;
    else if (answer().includes(choice)) node.dataset.rank = answer().indexOf(choice) + 1;
    return node;
  }));
}

function draw() {
  const { item, title, mentions, span } = task();
  $("sets").replaceChildren(...names.map((name) => Object.assign(
    button(() => open(name), `${name} ${sets[name].filter(isJudged).length}/${sets[name].length}`),
    { ariaCurrent: name === set },
  )));
  const status = drafts.has(item) ? "edited, not saved" : isJudged(task()) ? "saved" : "not yet judged";
  const finished = sets[set].every(isJudged) ? " · this set is done; S opens the next" : "";
  $("place").textContent = `${place + 1} of ${sets[set].length} · ${title} · ${status}${finished}`;
  $("question").textContent = mentions ? "Correct the names and their labels."
    : span ? "Rank the types that fit the marked words." : "Rank the domains that fit the sentence.";
  $("span-keys").hidden = !mentions;
  $("ranking-keys").hidden = Boolean(mentions);
  drawSentence();
  drawChoices();
}

function press({ key, shiftKey }) {
  const { mentions, options, item } = task();
  if (/^[0-9]$/.test(key)) {
    if (!mentions) return pick([...new Set([...options, ...answer()])][key - 1]);
    return key <= state.labels.length && label(state.labels[key - 1]);
  }
  return {
    enter: save,
    arrowleft: () => move(cursor - 1, shiftKey),
    arrowright: () => move(cursor + 1, shiftKey),
    arrowup: () => go(set, place - 1),
    arrowdown: () => go(set, place + 1),
    backspace: () => (mentions ? label(null) : edit(answer().slice(0, -1))),
    escape: () => drafts.delete(item),
    n: () => open(set, place + 1),
    s: () => open(names[(names.indexOf(set) + 1) % names.length]),
  }[key.toLowerCase()]?.();
}

function writeIn(isOpen) {
  $("other").hidden = !isOpen;
  $("own").value = "";
  if (!isOpen) return $("own").blur();
  suggest(task().span ? state.types : state.domains);
  $("own").focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === $("own")) return event.key === "Escape" && writeIn(false);
  if (!/^([0-9nsw]|Arrow\w+|Enter|Backspace|Escape)$/i.test(event.key)) return;
  if (event.key === "Enter" && event.target.matches("a, button")) return;
  event.preventDefault();
  if (event.key === "Enter" && event.repeat) return; // A held key must not approve sentences unseen.
  if (event.key.toLowerCase() === "w") return task().mentions || writeIn(true);
  act(() => press(event));
}

if (annotator) {
  $("who").textContent = annotator;
  document.querySelector("main").hidden = false;
  addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
  $("save").onclick = () => act(save);
  $("other").onsubmit = (event) => {
    event.preventDefault();
    const own = $("own").value.trim();
    writeIn(false);
    act(() => answer().includes(own) || pick(own));
  };
  const unfinished = names.filter((name) => !sets[name].every(isJudged));
  act(() => open(unfinished.find((name) => sets[name].some(isJudged)) ?? unfinished[0] ?? names[0]));
} else {
  $("start").hidden = false;
  suggest(state.annotators);
  $("name").focus();
  $("start").onsubmit = (event) => {
    event.preventDefault();
    location.search = new URLSearchParams({ annotator: $("name").value });
  };
}
