// Undoes what a run has done to the globals and the built-in classes, since all runs share one worker.

const BUILT_INS = `Array BigInt Boolean Date Error Function Int8Array Int16Array Int32Array Iterator JSON Map Math
  Number Object Promise RegExp Set String Symbol Uint8Array Uint16Array Uint32Array Float64Array`.split(/\s+/);

// A solution may have replaced any global, so `restore` uses none.
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, isExtensible, ownKeys } = Reflect;
const { is } = Object;

type Properties = Map<string | symbol, PropertyDescriptor | undefined>;

export class SavedGlobals {
  private readonly saved = new Map<object, Properties>();

  /** Saves the given classes too. */
  constructor(classes: object[]) {
    const builtIns = BUILT_INS.map((name): unknown => Reflect.get(globalThis, name));
    for (const owner of [globalThis, ...builtIns, ...classes]) {
      if (!(owner instanceof Object)) continue;
      for (const object of "prototype" in owner ? [owner, owner.prototype as object] : [owner]) {
        this.saved.set(object, new Map(ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)])));
      }
    }
  }

  /** Gives whether all could be undone. A property that was made permanent cannot. */
  restore(): boolean {
    for (const [object, properties] of this.saved) {
      if (!isExtensible(object)) return false;
      for (const key of ownKeys(object)) {
        if (!properties.has(key) && !deleteProperty(object, key)) return false;
      }
      for (const [key, saved] of properties) {
        const current = getOwnPropertyDescriptor(object, key);
        const isSame = current && is(current.value, saved?.value) && current.get === saved?.get;
        if (!isSame && saved && !defineProperty(object, key, saved)) return false;
      }
    }
    return true;
  }
}
