const NUMBERS = new Intl.NumberFormat();
const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const MOMENTS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const UNITS = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]];

export const ZONE = DAYS.resolvedOptions().timeZone;

export const count = (value) => (value == null ? "–" : NUMBERS.format(value));
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const time = (iso) => DAYS.format(new Date(iso));
export const moment = (iso) => MOMENTS.format(new Date(iso));
export const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const lines = (reservation) => reservation.items.map((line) => `${line.quantity} × ${line.sku}`).join(", ");

/** The two largest units, such as "2 h 5 min". */
export function duration(seconds) {
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  if (first < 0) return "0 s";
  return UNITS.slice(first, first + 2)
    .map(([unit, size], i) => [Math.floor((i ? seconds % UNITS[first][1] : seconds) / size), unit])
    .filter(([amount]) => amount)
    .map((part) => part.join(" "))
    .join(" ");
}
