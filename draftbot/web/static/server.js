// Asking the server.

/** A refusal is worded to follow "Error:". A file's name and draftbot's own keep their case. */
const asSentences = (text) => text.replace(/^(?!draftbot)\p{Ll}(?=\p{L}*[:,.]?(?:\s|$))/gmu, (letter) => letter.toUpperCase());

/** The server words its messages for the page, and for the `controls` that the asking view has. */
async function answerTo(path, body, { signal, controls = "none" } = {}) {
  const headers = { "content-type": "application/json", "x-draftbot-page": controls };
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const answer = await fetch(path, { headers, signal, ...options }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("draftbot is not answering. Is it still running?");
  });
  if (answer.ok) return answer;
  const { error } = await answer.json().catch(() => ({}));
  throw new Error(asSentences(error ?? `the server answered ${answer.status}.`));
}

/** GET, or POST with a body. Throws an Error with the server's own reason. */
export async function ask(path, body, asker) {
  const answer = await answerTo(path, body, asker);
  const content = await answer.json();
  return Object.assign(content, { version: content.version ?? answer.headers.get("x-version") });
}

/** The body of one of the server's self-contained pages, whose templates escape every name. */
export async function askForPart(path, asker) {
  const template = document.createElement("template");
  template.innerHTML = await (await answerTo(path, null, asker)).text();
  return template.content.firstElementChild;
}
