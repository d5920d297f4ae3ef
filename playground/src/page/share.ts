// The dialog that gives a link to the open sheet.

import { find } from "player/dom.js";

import type { Desk } from "../work/desk";
import { LinkError, packLink } from "../work/link";
import { saying } from "./language";
import { closable, copyButton } from "./parts";

/** About the least that chat programs take in one message. */
const SAFE_LENGTH = 4000;

export function startSharing(desk: Desk): void {
  const dialog = closable(find("sharing", HTMLDialogElement));
  const field = find("link", HTMLInputElement);
  const warning = find("link-warning", HTMLElement);
  field.after(copyButton(() => field.value));

  const share = async (): Promise<void> => {
    try {
      field.value = new URL(`#${await packLink({ ...desk.work, rules: desk.rules })}`, location.href).href;
      saying(warning, "longLink", { length: field.value.length }).hidden = field.value.length <= SAFE_LENGTH;
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      field.value = "";
      saying(warning, error.reason).hidden = false;
    }
    dialog.showModal();
    field.select();
    field.scrollLeft = 0;
  };
  find("share", HTMLButtonElement).addEventListener("click", () => void share());
}
