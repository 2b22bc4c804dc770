import type { ApiError } from "./call.ts";
import type { Wire } from "./wire.ts";

const ERROR_CLASSES: Record<number, string> = {
  401: "InvalidCredentialsException",
  404: "NotFoundException",
  429: "TooManyRequestsException",
};

export function success(data: unknown): Response {
  return Response.json({ success: true, data, errors: [], errorsType: null });
}

export function failure({ code, message }: ApiError, wire: Wire, headers: HeadersInit = {}): Response {
  const status = wire.errorChannel === "envelope" ? 200 : code;
  if (wire.errorChannel === "http_without_envelope") return Response.json({ message }, { status, headers });
  return Response.json({
    success: false,
    data: null,
    errors: [{ code: wire.errorCode === "number" ? code : String(code), message }],
    ...wire.errorClassKey !== "none" && { [wire.errorClassKey]: ERROR_CLASSES[code] ?? "HttpException" },
  }, { status, headers });
}
