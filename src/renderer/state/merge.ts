type Fields = Record<string, unknown>;

function hasFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether two JSON values hold the same, in whatever order their fields were written. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  if (hasFields(a) && hasFields(b)) return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
  return a === b;
}

/** Fields that were added since the value was stored come from `blank`, at any depth. */
export function withDefaults<Value>(stored: unknown, blank: Value): Value {
  if (!hasFields(blank)) return stored === undefined ? blank : (stored as Value);
  const given = hasFields(stored) ? stored : {};
  return Object.fromEntries(
    Object.keys(blank).map((key) => [key, withDefaults(given[key], blank[key])]),
  ) as Value;
}

/** Makes in `onto` the changes that led from `base` to `edited`: field by field, and in a list item by item. */
export function rebase<Value>(edited: Value, base: Value, onto: Value): Value {
  if (isSame(edited, base)) return onto;
  if (isSame(onto, base)) return edited;
  if (Array.isArray(edited) && Array.isArray(base) && Array.isArray(onto)) {
    const has = (list: unknown[], item: unknown): boolean => list.some((other) => isSame(other, item));
    const kept = onto.filter((item) => has(edited, item) || !has(base, item));
    return [...kept, ...edited.filter((item) => !has(base, item) && !has(onto, item))] as Value;
  }
  if (!hasFields(edited) || !hasFields(base) || !hasFields(onto)) return edited;
  return Object.fromEntries(
    Object.keys(onto).map((key) => [key, rebase(edited[key], base[key], onto[key])]),
  ) as Value;
}
