import type { ContentfulStatusCode } from "hono/utils/http-status";
import { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";

const STATUSES = {
  invalid_request: 400,
  invalid_client: 401,
  invalid_grant: 400,
  invalid_scope: 400,
  invalid_target: 400,
  invalid_redirect_uri: 400,
  invalid_client_metadata: 400,
  unsupported_grant_type: 400,
  unsupported_response_type: 400,
  payload_too_large: 413,
  method_not_allowed: 405,
  server_error: 500,
  temporarily_unavailable: 503,
  consent_origin_invalid: 403,
  invalid_consent_request: 400,
  consent_expired_or_invalid: 400,
  project_token_required: 400,
  project_token_not_verified: 401,
  teletype_unavailable: 502,
  oauth_busy: 429,
  oauth_consent_failed: 500,
} satisfies Record<string, ContentfulStatusCode>;

export type FailureCode = keyof typeof STATUSES;

/** A refusal by an OAuth endpoint. Its words never repeat what the request held. */
export class OAuthFailure extends ExplainedError {
  override name = "OAuthFailure";
  readonly code: FailureCode;
  readonly status: ContentfulStatusCode;

  constructor(code: FailureCode, prose: Prose) {
    super(prose);
    this.code = code;
    this.status = STATUSES[code];
  }
}
