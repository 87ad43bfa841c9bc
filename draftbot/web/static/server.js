// Asking the server.

async function answerTo(path, body, signal) {
  // The server words its messages for the page, and for the controls that the open view has.
  const hasSetMenu = document.querySelector("[id$=-view]:not([hidden]) select[name=set] option[value='']");
  const headers = { "content-type": "application/json", "x-draftbot-page": hasSetMenu ? "set-menu" : "none" };
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const answer = await fetch(path, { headers, signal, ...options }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("draftbot is not answering. Is it still running?");
  });
  if (answer.ok) return answer;
  const { error } = await answer.json().catch(() => ({}));
  throw new Error(error ?? `The server answered ${answer.status}.`);
}

/** GET, or POST with a body. Throws an Error with the server's own reason. */
export async function ask(path, body, signal) {
  const answer = await answerTo(path, body, signal);
  const content = await answer.json();
  return Object.assign(content, { version: content.version ?? answer.headers.get("x-version") });
}

/** The body of one of the server's self-contained pages, whose templates escape every name. */
export async function askForPart(path, signal) {
  const template = document.createElement("template");
  template.innerHTML = await (await answerTo(path, null, signal)).text();
  return template.content.firstElementChild;
}
