import type { Endpoints } from "./call.ts";
import { CLIENTS } from "./endpoints/clients.ts";
import { DIALOGS } from "./endpoints/dialogs.ts";
import { GROUPS } from "./endpoints/groups.ts";
import { MESSAGE_LIST } from "./endpoints/messages.ts";
import { PROJECT } from "./endpoints/project.ts";
import { SENDING } from "./endpoints/sending.ts";
import { FILES_PATH } from "./files.ts";

const API_PATH = "/public/api/v1";
const CHANGING_GETS = ["/dialog/seen", "/client/delete-note"];

export const ENDPOINTS: Endpoints = { ...MESSAGE_LIST, ...SENDING, ...DIALOGS, ...CLIENTS, ...GROUPS, ...PROJECT };

export interface Route {
  /** The path without its id, such as `/dialog/close`. Attachments are under `/files`. */
  endpoint: string;
  /** The id in the path, or an empty string. */
  id: string;
  /** Whether the endpoint is one that changes data. */
  write: boolean;
  handle?: Endpoints[string];
}

export function route(method: string, pathname: string): Route {
  if (pathname.startsWith(`${FILES_PATH}/`)) return { endpoint: FILES_PATH, id: pathname.split("/")[2], write: false };
  const path = pathname.split(API_PATH)[1];
  if (path === undefined) return { endpoint: pathname, id: "", write: false };
  const cut = path.lastIndexOf("/");
  const withId: Route["handle"] = ENDPOINTS[`${method} ${path.slice(0, cut)}/{id}`];
  const [endpoint, id] = withId !== undefined ? [path.slice(0, cut), path.slice(cut + 1)] : [path, ""];
  const write = method === "POST" || CHANGING_GETS.includes(endpoint);
  return { endpoint, id, write, handle: withId ?? ENDPOINTS[`${method} ${path}`] };
}
