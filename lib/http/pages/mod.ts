import { Hono } from "hono";
import { isLoopback } from "../../config/http.ts";
import type { Config } from "../../config/mod.ts";
import { COPY_SCRIPT } from "./landing_assets.ts";
import { chooseLocale, renderPage } from "./layout.ts";

export function pageRoutes(config: Config): Hono {
  const { publicBaseUrl } = config.http;
  const routes = new Hono();
  routes.get("/", async (c) => {
    // On loopback the port that was asked is the true one, whatever was configured. The Host has been checked by now.
    const origin = isLoopback(new URL(publicBaseUrl).hostname) ? new URL(c.req.url).origin : publicBaseUrl;
    const { landingPage } = await import("./landing.ts");
    return renderPage(c, landingPage(config, origin, chooseLocale(c, config.locale)));
  });
  routes.get(
    "/assets/copy.js",
    (c) =>
      c.body(COPY_SCRIPT, 200, {
        "Content-Type": "text/javascript; charset=utf-8",
        "X-Content-Type-Options": "nosniff",
      }),
  );
  return routes;
}
