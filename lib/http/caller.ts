import { type Access, TOOLSETS } from "../config/access.ts";
import { Variables } from "../config/variables.ts";
import { causeOf } from "../i18n/explained_error.ts";
import { Refusal } from "./refusal.ts";

/** Whose project a request works on, and what it may do there. */
export interface Caller {
  token: string;
  access: Access;
}

/** What the MCP routes need of OAuth. */
export interface BearerAuth {
  /** Nothing for a bearer that is unknown, expired or revoked. */
  authenticate(bearer: string): Promise<{ token: string; mayWrite: boolean } | undefined>;
  /** The value of `WWW-Authenticate` on a 401. */
  challenge: string;
}

/** The server's own TELETYPE_API_TOKEN is never a fallback, and a project token in `Authorization` is never taken. */
export async function identify(headers: Headers, widest: Access, oauth: BearerAuth | undefined): Promise<Caller> {
  const token = headers.get("x-teletype-api-token");
  const authorization = oauth && headers.get("authorization");
  if (token && authorization) throw new Refusal("multiple_authentication_methods");
  if (token) return { token, access: narrow(widest, askedFor(headers)) };

  const challenge = oauth && { headers: { "WWW-Authenticate": oauth.challenge } };
  if (!authorization) throw new Refusal("teletype_api_token_required", challenge);
  const bearer = /^bearer +(\S+)$/i.exec(authorization)?.[1];
  const grant = bearer && await oauth.authenticate(bearer);
  if (!grant) throw new Refusal("invalid_oauth_token", challenge);
  const granted = narrow(widest, { readOnly: !grant.mayWrite });
  return { token: grant.token, access: narrow(granted, askedFor(headers)) };
}

/** What both allow. */
export function narrow(access: Access, { readOnly = false, textOnly = false, toolsets }: Partial<Access>): Access {
  return {
    readOnly: access.readOnly || readOnly,
    textOnly: access.textOnly || textOnly,
    toolsets: toolsets ? access.toolsets.filter((toolset) => toolsets.includes(toolset)) : access.toolsets,
  };
}

/** Values are spelled as in the settings. A mistyped one is refused: ignoring it would grant more than was meant. */
function askedFor(headers: Headers): Partial<Access> {
  function read<T>(name: string, parse: (values: Variables, name: string) => T): T | undefined {
    const value = headers.get(name);
    if (!value) return undefined;
    try {
      return parse(new Variables({ [name]: value }), name);
    } catch (error) {
      throw new Refusal("invalid_header", { advice: causeOf(error) });
    }
  }
  const flag = (name: string): boolean | undefined => read(name, (values) => values.flag(name));
  const toolsets = read("X-MCP-Toolsets", (values, name) => values.choices(name, [...TOOLSETS, "all"]));
  return {
    // The second spelling is the one that the flag and the variable suggest.
    readOnly: flag("X-MCP-Readonly") || flag("X-MCP-Read-Only"),
    textOnly: flag("X-MCP-Text-Only"),
    toolsets: toolsets?.includes("all") ? undefined : toolsets as Access["toolsets"] | undefined,
  };
}
