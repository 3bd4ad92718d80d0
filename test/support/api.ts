/** Plain HTTP against the API, so that tests see what any program would. */
export class Api {
  constructor(
    readonly url: string,
    private readonly key?: string,
  ) {}

  async request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(this.url + path, {
      method,
      body: (raw ? body : JSON.stringify(body)) as BodyInit,
      // A kept connection would not outlive the restarts that tests make.
      headers: {
        Connection: "close",
        "Content-Type": "application/json",
        ...(this.key && { Authorization: `Bearer ${this.key}` }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = /json/.test(response.headers.get("Content-Type") ?? "") && text !== "";
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : text,
    };
  }

  /** The reply's body. Throws unless the status is a success. */
  async ok(method: string, path: string, body?: unknown) {
    const reply = await this.request(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path} gave ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  get = (path: string) => this.ok("GET", path);
  post = (path: string, body?: unknown) => this.ok("POST", path, body);
  patch = (path: string, body: unknown) => this.ok("PATCH", path, body);
  delete = (path: string) => this.ok("DELETE", path);

  /** Every item of a list, over all its pages. */
  async all(path: string) {
    const items = [];
    const first = `${path}${path.includes("?") ? "&" : "?"}limit=1000`;
    for (let page = await this.get(first); ; page = await this.get(`${first}&cursor=${page.nextCursor}`)) {
      items.push(...page.items);
      if (page.nextCursor === null) return items;
    }
  }

  addPodcast = (fields: object = {}) => this.post("/podcasts", { name: "Test", ...fields });
  addSource = (url: string, fields: object = {}) => this.post("/sources", { url, ...fields });
  source = (id: string) => this.get(`/sources/${id}`);
  polls = (id: string) => this.all(`/sources/${id}/polls`);
  articles = (sourceId: string) => this.all(`/articles?sourceId=${sourceId}`);
  titles = async (sourceId: string) => (await this.articles(sourceId)).map(({ title }) => title).sort();
  refresh = (ids: string[]) => this.post("/sources/refresh", { ids });

  /** Adds a source that only a refresh will poll within a test's lifetime. */
  addIdleSource = (url: string, fields: object = {}) =>
    this.addSource(url, { fetchNow: false, pollIntervalMinutes: 1e9, ...fields });

  /** Refreshes one source, and gives its poll. */
  async poll(id: string) {
    return (await this.post("/sources/refresh", { ids: [id], wait: true })).results[0];
  }
}
