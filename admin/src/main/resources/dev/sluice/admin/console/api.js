// The admin API. The key lives in sessionStorage, so it goes when the tab closes.

export const session = {
  key: sessionStorage.getItem("key"),
  user: null,
  onRefused: () => {},

  get canWrite() {
    return this.user?.role === "admin";
  },

  async signIn(key) {
    this.key = key;
    this.user = await api("GET", "whoami");
    sessionStorage.setItem("key", key);
  },

  signOut() {
    this.key = this.user = null;
    sessionStorage.removeItem("key");
  },
};

export const salePath = (id) => `sales/${encodeURIComponent(id)}`;

/** Sends a request. A refusal is thrown as an error with the problem's `detail` and `code`. */
export async function request(method, path, { query = {}, json, file, headers, signal } = {}) {
  const parameters = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  let response;
  try {
    response = await fetch(`v1/${path}?${parameters}`, {
      method,
      signal,
      headers: {
        Authorization: `Bearer ${session.key}`,
        "Content-Type": file ? "text/csv" : "application/json",
        ...headers,
      },
      body: file ?? (json && JSON.stringify(json)),
    });
  } catch (cause) {
    const hint = file ? " If the file has changed since you chose it, choose it again." : "";
    throw new Error(`The admin API did not answer.${hint}`, { cause });
  }
  if (response.ok) return response;
  if (response.status === 401 && session.user) session.onRefused();
  const problem = await response.json().catch(() => ({ detail: `The answer was HTTP ${response.status}.` }));
  throw Object.assign(new Error(problem.detail), { code: problem.code });
}

export async function api(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

/** Runs a step again and again until the signal aborts, and reports its error, or null. */
export async function poll(signal, millis, step, report) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, millis));
    if (signal.aborted) return;
    await step().then(() => report(null), report);
  }
}
