ARG DENO_IMAGE=denoland/deno:2.9.6

FROM ${DENO_IMAGE} AS build
WORKDIR /src
COPY . .
RUN deno task build

FROM ${DENO_IMAGE} AS runtime
RUN install -d -o deno -g deno -m 700 /data
COPY --from=build /src/dist/teletype-mcp.js /app/teletype-mcp.js
ENV TELETYPE_MCP_DATA_DIR=/data DENO_DIR=/tmp/deno DENO_NO_UPDATE_CHECK=1
USER deno
WORKDIR /data
VOLUME /data
ENTRYPOINT ["deno", "run", "--no-config", "--unstable-no-legacy-abort", "--v8-flags=--no-allocation-site-pretenuring", "-A", "--deny-run", "--deny-ffi", "/app/teletype-mcp.js"]

FROM runtime AS stdio
ENV TRANSPORT=stdio

# The last stage is the default target.
FROM runtime AS http
ENV TRANSPORT=http HOST=0.0.0.0 PORT=4311
EXPOSE 4311
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s \
  CMD ["deno", "eval", "--no-config", "const { ok } = await fetch('http://127.0.0.1:' + Deno.env.get('PORT') + '/healthz'); Deno.exit(ok ? 0 : 1)"]
