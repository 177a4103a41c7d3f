"use strict";
const $ = (id) => document.getElementById(id);
const page = document.body.dataset;
const tab = (sessionStorage.tab ||= Math.random().toString(36).slice(2));
const undos = JSON.parse(sessionStorage[`undo ${location.pathname}`] || "[]");
let view = null; // What the server sent last.
let items = []; // The ids of those that are ticked.
let editing = "";
let busy = false;
let names = false;
let lastKey = "";

const rubric = () => JSON.parse(view.rubric).items;
const number = (text) => (text.trim() ? Number(text.replace(",", ".")) : null);
const round = (value) => Math.round(value * 1e4) / 1e4;
const entry = () => ({ items, points: number($("points").value), comment: $("comment").value });
// What is entered but not saved outlives a reload, a failed save and a stopped server.
const draftName = () => `draft ${view.question} ${view.answer.id}`;

// A draft is for the answer and the mark that were shown when it was made.
function draft() {
  const stored = JSON.parse(localStorage[draftName()] || "null");
  return stored?.version === view.answer.version ? stored.entry : null;
}

function complain(message) {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}

async function post(action, details) {
  const common = { question: view?.question || "", tab, marker: $("marker").value.trim(), names };
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "X-XSRFToken": page.xsrf, "Content-Type": "application/json" },
    body: JSON.stringify({ ...common, ...details }),
    signal: AbortSignal.timeout(30000),
  }).catch(() => Promise.reject({ message: "The server does not answer." }));
  if (response.status === 403) throw { message: "You are no longer logged in. Reload the page." };
  const reply = await response.json().catch(() => ({ message: `The server failed (${response.status}).` }));
  if (!response.ok) throw { message: reply.message, isClash: response.status === 409 };
  return reply;
}

// Keys are ignored meanwhile, so that nobody marks an answer that they have not seen.
async function ask(action, details, onSuccess = () => {}) {
  document.body.ariaBusy = busy = true;
  try {
    const reply = await post(action, details);
    onSuccess(reply);
    complain("");
    draw(reply);
  } catch (error) {
    const mine = action === "save" && { id: view.answer.id, entry: entry() };
    const now = error.isClash && (await post("show", { at: view.answer?.id || "" }).catch(() => null));
    const isKept = mine && (!now || now.answer?.id === mine.id);
    if (now && isKept) localStorage[draftName()] = JSON.stringify({ ...mine, version: now.answer.version });
    if (now) draw(now);
    const kept = error.isClash ? "Yours is still entered: look again, and press Enter to save it." : "It is kept here: press Enter to try again.";
    complain(mine ? `Not saved. ${error.message} ${isKept ? kept : ""}` : error.message);
  }
  document.body.ariaBusy = busy = false;
}

function note(answer) {
  const by = answer.marker ? ` by ${answer.marker}, ${answer.time}` : "";
  const mark = `${round(answer.score)} of ${view.outOf}${by}`;
  if (answer.isClaimed) return "Another marker has this answer open.";
  if (answer.hasTwin) return "An identical answer has been marked. Its mark is entered for you to accept.";
  if (answer.awaiting) return answer.score === null ? "" : `This has changed since it was given ${mark}.`;
  return answer.score === null ? "No answer was given, so it has 0." : `Marked ${mark}.`;
}

function draw(reply) {
  const answer = (view = reply).answer;
  // The server has sanitized these three.
  $("text").innerHTML = view.text;
  $("model").innerHTML = view.model || "The source has none.";
  $("answer").innerHTML = answer?.html || "";
  $("questions").replaceChildren(...view.questions.map((name) => new Option(name, name, false, name === view.question)));
  $("questions").hidden = view.questions.length < 2;
  Object.assign($("progress"), { max: view.total, value: view.total - view.left });
  $("count").textContent = `${view.total - view.left} of ${view.total} marked`;
  $("out-of").textContent = view.outOf;
  $("work").hidden = $("entry").hidden = !answer;
  $("done").hidden = !!answer;
  $("editor").hidden = true;
  $("done").textContent = view.left
    ? "Other markers have the last answers open. Press S to look again."
    : `All ${view.total} answers are marked. The arrow keys go through them again.`;
  history.replaceState(null, "", `?${new URLSearchParams({ question: view.question, at: answer?.id || "" })}`);
  items = [];
  if (answer) {
    const count = Object.keys(answer.seen).length;
    const entered = draft() || answer.entry;
    $("whose").textContent = (count > 1 ? `${count} identical answers` : "Answer") + (answer.names && `: ${answer.names}`);
    $("flagged").hidden = !answer.flagged;
    $("notebook").href = `${page.formgrader}/submissions/${answer.id}/`;
    $("note").textContent = note(answer);
    $("note").hidden = !note(answer);
    $("points").value = entered.points ?? "";
    $("comment").value = entered.comment;
    items = entered.items;
    $("answer").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  $("rubric").replaceChildren(...rubric().map(drawItem));
  drawEntry();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function drawItem(item, place) {
  const key = place < 9 ? element("kbd", {}, place + 1) : element("span", {});
  const parts = [key, element("span", {}, item.words), element("b", {}, (item.points > 0 ? "+" : "") + round(item.points))];
  const tick = element("button", { className: "item", disabled: !view.answer, onclick: () => toggle(item) }, ...parts);
  const change = element("button", { ariaLabel: `Edit: ${item.words}`, onclick: () => edit(item) }, "Edit");
  return element("li", {}, tick, change);
}

function drawEntry() {
  const ticked = rubric().map((item) => items.includes(item.id));
  const sum = rubric().reduce((total, item, place) => total + ticked[place] * item.points, 0);
  const total = round(Math.min(Math.max(sum, 0), view.outOf));
  const points = entry().points ?? (items.length ? total : null);
  document.querySelectorAll(".item").forEach((button, place) => (button.ariaPressed = ticked[place]));
  $("points").placeholder = items.length ? total : "";
  $("save").textContent = Number.isFinite(points) ? `Save ${points} of ${view.outOf}` : "Save";
}

function entered() {
  localStorage[draftName()] = JSON.stringify({ entry: entry(), version: view.answer.version });
  drawEntry();
}

function toggle(item) {
  if (!item || !view.answer) return;
  items = items.includes(item.id) ? items.filter((id) => id !== item.id) : [...items, item.id];
  $("points").value = "";
  $("answer").focus({ preventScroll: true }); // So that Enter saves, also after a click.
  entered();
}

function edit(item) {
  editing = item?.id || "";
  $("words").value = item?.words || "";
  $("worth").value = item?.points ?? "";
  $("editor").hidden = false;
  $("words").focus();
}

function remember() {
  sessionStorage[`undo ${location.pathname}`] = JSON.stringify(undos.slice(-50));
}

function save() {
  const { answer, question } = view;
  const name = draftName();
  const points = entry().points;
  if (!answer.awaiting && !draft()) return move("next");
  if (Number.isNaN(points)) return complain("The points must be a number.");
  if (points === null && !items.length) return complain("Choose an item, type the points, or press 0 for no credit.");
  if (!$("marker").value.trim()) return complain("Type your name, so that each mark says who gave it."), $("marker").focus();
  ask("save", { seen: answer.seen, entry: entry(), rubric: view.rubric }, (reply) => {
    localStorage.removeItem(name);
    undos.push({ question, seen: reply.undo });
    remember();
  });
}

async function undo() {
  if (!undos.length) return complain("There is nothing to undo.");
  await ask("undo", undos.pop());
  remember();
  if ($("problem").hidden) Object.assign($("note"), { hidden: false }).prepend("Your last save is undone. ");
}

// Somebody is typing points such as 0.5, whose first digit was taken for a key.
function typePoints() {
  if (/^[1-9]$/.test(lastKey)) toggle(rubric()[lastKey - 1]);
  $("points").value = `${/^\d$/.test(lastKey) ? lastKey : 0}.`;
  $("points").focus();
  entered();
}

const move = (how) => ask("show", { at: view.answer?.id || "", move: how });
const ANYWHERE = {
  s: () => move("next"),
  ArrowLeft: () => move("back"),
  ArrowRight: () => move("forward"),
  a: () => edit(),
  n: () => ((names = !names), move("")),
  Undo: undo,
  Escape: () => (($("editor").hidden = true), document.activeElement.blur()),
};
const ON_AN_ANSWER = {
  Enter: save,
  0: () => ((items = []), ($("points").value = 0), entered()),
  p: () => $("points").select(),
  ".": typePoints,
  ",": typePoints,
  c: () => $("comment").focus(),
  f: () => ask("flag", { seen: view.answer.seen, flagged: !view.answer.flagged }),
};

function press(key) {
  const action = /^[1-9]$/.test(key) ? () => toggle(rubric()[key - 1]) : ANYWHERE[key] || (view?.answer && ON_AN_ANSWER[key]);
  if (action && view && !busy) action();
  lastKey = key;
  return action;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if ((event.ctrlKey || event.metaKey) && key === "z" && !target.matches("input, textarea")) {
    return event.preventDefault(), press("Undo");
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isEntry = target.matches("#points, #comment, #marker");
  const isOwn = key === "Enter" ? (isEntry ? event.shiftKey : target.matches("a, button, input, select")) : target.matches("input, textarea, select");
  if (key !== "Escape" && isOwn) return;
  if ((event.repeat && key === "Enter") || press(key.length === 1 ? key.toLowerCase() : key)) event.preventDefault();
});
document.querySelectorAll("[data-key]").forEach((button) => (button.onclick = () => (button.blur(), press(button.dataset.key))));
$("points").oninput = $("comment").oninput = entered;
$("questions").onchange = () => ask("show", { question: $("questions").value });
$("marker").value = page.user || localStorage.marker || "";
$("marker").oninput = () => (localStorage.marker = $("marker").value);
$("editor").onsubmit = (event) => {
  event.preventDefault();
  const points = number($("worth").value);
  if (!Number.isFinite(points)) return complain("The item's points must be a number.");
  ask("item", { at: view.answer?.id || "", rubric: view.rubric, name: editing, words: $("words").value, points });
};
const address = new URLSearchParams(location.search);
ask("show", Object.fromEntries(["question", "at", "student"].map((name) => [name, address.get(name) || ""])));
