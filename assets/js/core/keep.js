/**
 * The value kept under a key, made on first use.
 * @template K, V
 * @param {{get: (key: K) => V | undefined, set: (key: K, value: V) => unknown}} kept A Map or a WeakMap.
 * @param {K} key
 * @param {() => V} make
 */
export function keep(kept, key, make) {
  let value = kept.get(key);
  if (value === undefined) {
    value = make();
    kept.set(key, value);
  }
  return value;
}
