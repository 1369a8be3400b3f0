/** Drafts and remembered choices. They are a convenience: goals and settings are the runtime's to store. */

/** Fields that were added since the value was stored come from `blank`. */
export function recall<Value extends object>(key: string, blank: Value): Value {
  try {
    return { ...blank, ...(JSON.parse(localStorage.getItem(key) ?? '{}') as Partial<Value>) };
  } catch {
    return blank;
  }
}

export function remember(key: string, value: object | null): void {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    // Full storage must not keep anyone from typing.
  }
}
