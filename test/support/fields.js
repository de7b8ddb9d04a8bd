/** The place and type of each value, such as "effects[].low number". Null may stand for any. */
export function fieldsOf(value, place = "") {
  if (value === null) return [`${place} null`];
  if (Array.isArray(value))
    return [...new Set(value.flatMap((each) => fieldsOf(each, `${place}[]`)))];
  if (typeof value !== "object") return [`${place} ${typeof value}`];
  // Its keys are the kernel's.
  if (place.endsWith("vulnerabilities")) return [`${place} object`];
  return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, `${place}.${key}`));
}
