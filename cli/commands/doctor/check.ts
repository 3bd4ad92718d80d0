export interface Check {
  name: string;
  result: "ok" | "warning" | "failed" | "skipped";
  detail: string;
  advice: string | null;
}

export function ok(name: string, detail: string): Check {
  return { name, result: "ok", detail, advice: null };
}

export function warning(name: string, detail: string, advice: string): Check {
  return { name, result: "warning", detail, advice };
}

export function failed(name: string, detail: string, advice: string): Check {
  return { name, result: "failed", detail, advice };
}

export function skipped(names: string[], detail: string): Check[] {
  return names.map((name) => ({ name, result: "skipped", detail, advice: null }));
}
