// The editor's versions, as the browser keeps them. Each is a deck with an `id`, a `name` and its `arena` list.

import { isDeck, isSamePool } from "./deck-list.js";
import { recall, remember } from "./memory.js";

const [KEY, FORMAT, VERSION] = ["deck-versions", "deck-versions", 2];
/** Version 1 was a bare list under this key, in which a set and a name told one from another. */
const FIRST_KEY = "editor-versions";
const NOT_KEPT = "This browser is not keeping your versions, so a reload will lose the latest. Copy them first, or delete some for good.";
const TOO_NEW = "Your saved versions are from a newer draftbot. They are left as they are, and none is kept until you update.";

function stored() {
  const kept = recall(KEY);
  if (kept?.version > VERSION) return null;
  const migrated = () => [recall(FIRST_KEY, [])].flat().filter(isDeck).map((old) => ({ ...old, id: `${old.set} ${old.name}` }));
  return Array.isArray(kept?.versions) ? kept.versions.filter(isDeck) : migrated();
}

export class Versions {
  all = stored() ?? [];
  problems = stored() ? [] : [TOO_NEW];

  /** `onChange` follows a change in another tab. */
  constructor(onChange) {
    addEventListener("storage", ({ key }) => {
      if (key !== KEY || this.problems.length) return;
      this.all = stored() ?? this.all;
      onChange();
    });
  }

  /** Those of this deck's pool. */
  of(deck) {
    return this.all.filter((version) => !version.isDeleted && isSamePool(deck, version));
  }

  save(deck, wanted, arena) {
    this.#change((all) => {
      const taken = all.filter((version) => isSamePool(deck, version)).map(({ name }) => name);
      let name = wanted;
      for (let number = 2; taken.includes(name); number++) name = `${wanted} (${number})`;
      return [...all, { ...deck, id: `${Date.now()} ${Math.random()}`, name, arena }];
    });
  }

  setDeleted({ id }, isDeleted) {
    this.#change((all) => all.map((version) => (version.id === id ? { ...version, isDeleted } : version)));
  }

  forget({ id }) {
    this.#change((all) => all.filter((version) => version.id !== id));
  }

  /** Starts from what is stored, which another tab may have added to. */
  #change(change) {
    const kept = stored();
    this.all = change(kept && !this.problems.length ? kept : this.all);
    if (!kept) this.problems = [TOO_NEW];
    else this.problems = remember(KEY, { format: FORMAT, version: VERSION, versions: this.all }) ? [] : [NOT_KEPT];
  }
}
